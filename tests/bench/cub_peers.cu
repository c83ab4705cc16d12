#include "peers.hpp"

#include "primer/check.hpp"

#if __has_include(<cub/device/device_transform.cuh>)
#include <cub/device/device_transform.cuh>
#define PRIMER_HAS_CUB_TRANSFORM
#endif

namespace bench {

#ifdef PRIMER_HAS_CUB_TRANSFORM

struct Add {
    __device__ float operator()(float a, float b) const { return a + b; }
};

struct Scale {
    float factor;
    __device__ float operator()(float value) const { return value * factor; }
};

Launch cubAdd(const float* a, const float* b, float* sum, size_t size) {
    return [=] {
        PRIMER_CHECK(
            cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), sum, size, Add{}));
    };
}

Launch cubScale(const float* in, float factor, float* out, size_t size) {
    return [=] { PRIMER_CHECK(cub::DeviceTransform::Transform(in, out, size, Scale{factor})); };
}

#else

Launch cubAdd(const float*, const float*, float*, size_t) {
    return {};
}

Launch cubScale(const float*, float, float*, size_t) {
    return {};
}

#endif

}  // namespace bench
