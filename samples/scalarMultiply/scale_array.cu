// The kernels behind --size. Read vectorAdd first: its lesson explains both of them.
#include "primer/check.hpp"
#include "primer/grid.hpp"
#include "scalar_multiply.hpp"

namespace scalar_multiply {

// Variant 1: one element per thread.
__global__ void scaleNaive(const float* in, float factor, float* out, size_t size) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < size) out[i] = in[i] * factor;
}

// Variant 2: four elements per thread, which one load fetches as a float4.
__global__ void scaleTuned(const float* in, float factor, float* out, size_t size) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const size_t quads = size / 4;
    if (i < quads) {
        const float4 v = reinterpret_cast<const float4*>(in)[i];
        reinterpret_cast<float4*>(out)[i] =
            make_float4(v.x * factor, v.y * factor, v.z * factor, v.w * factor);
    } else if (i == quads) {
        // One more thread takes the last elements, which do not fill a float4.
        for (size_t rest = 4 * quads; rest < size; ++rest) out[rest] = in[rest] * factor;
    }
}

namespace {

constexpr unsigned kThreads = 256;

void launchNaive(const float* in, float factor, float* out, size_t size) {
    scaleNaive<<<primer::blocksFor(size, kThreads), kThreads>>>(in, factor, out, size);
    PRIMER_CHECK_LAUNCH();
}

void launchTuned(const float* in, float factor, float* out, size_t size) {
    scaleTuned<<<primer::blocksFor(size, size_t{4} * kThreads), kThreads>>>(in, factor, out, size);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

std::vector<primer::Variant<Launch>> variants() {
    return {{"naive", launchNaive}, {"tuned", launchTuned}};
}

}  // namespace scalar_multiply
