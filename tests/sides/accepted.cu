// nvcc accepts all of this, though clang's CUDA front end objects to much of it.
#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <utility>

int onHost(int x) {
    return x;
}
__device__ int onDevice(int x) {
    return x;
}
int hostVariable;

__global__ void usesTheDeviceLibrary(float* out, const int* in) {
    printf("%d\n", abs(*in));
    std::printf("%lld\n", clock64() + clock());
    assert(out != nullptr);
    float* copy = static_cast<float*>(malloc(sizeof(float)));
    memcpy(copy, out, sizeof(float));
    memset(out, 0, sizeof(float));
    *out = sqrtf(*copy) + std::sqrt(*copy) + std::abs(*copy) + std::pow(*copy, 2) + rsqrtf(*copy);
    *out += std::isnan(*copy) + min(*in, 3) + fmaxf(*copy, 1) + __shfl_sync(~0U, *in, 0);
    *out += std::move(*copy) + make_float2(1, 2).x + dim3(2).y;
    for (int x : {1, 2}) atomicAdd(out, x);
    free(copy);
}

namespace with_std {
using namespace std;
__global__ void findsCudasOwnMin(int* out) {
    *out = min(*out, 1) + max(*out, 2);
}
}  // namespace with_std

const int kSize = 8;
const float kPi = 3.14f;
constexpr double kTau = 2 * 3.14;
struct Shape {
    static const int kSide = 4;
    enum { kDepth = 2 };
    __device__ static int one() { return 1; }
    int width;
};
constexpr Shape kShape{3};
Shape hostShape;
struct Pair {
    int first, second;
} __device__ pair;
template <typename T>
const T kTwo = 2;

__global__ void usesConstants(float* out) {
    __shared__ int tile[kSize];
    tile[0] = kShape.width + Shape::kSide + hostShape.kDepth + hostShape.one();
    *out = tile[0] * (*out > 1 ? kPi : kTau);
    *out += pair.first + kTwo<int>;
    (void)hostVariable;
}

#define SIZE_OF_RESULT(call) sizeof(call)
constexpr bool kDebug = false;

template <bool kOnHost>
__global__ void namesWhatIsNeverCompiled(int* out) {
    decltype(onHost(1)) x = sizeof(hostVariable) + SIZE_OF_RESULT(onHost(2)) + sizeof onHost(3);
    *out = kOnHost ? onHost(x) : x;
    *out += kDebug && onHost(x);
}

__global__ void discardsABranch(int* out) {
    if constexpr (kDebug) *out = onHost(1);
}

template <typename T>
__global__ void isNeverInstantiated(T* out) {
    *out = onHost(1);
}

inline __device__ int isNeverCalled() {
    return onHost(hostVariable);
}

struct HasAnUnusedMember {
    __device__ int get() { return onHost(1); }
};

// nvcc only warns here.
__host__ __device__ int onBoth(int x) {
    return onHost(x);
}

__host__ __device__ int choosesBySide(int x) {
#ifdef __CUDA_ARCH__
    return onDevice(x);
#else
    return onHost(x);
#endif
}

#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ >= 9
#define UNDER_NVCC __host__ __device__
#else
#define UNDER_NVCC
#endif
UNDER_NVCC int isMarkedByAMacro(int x) {
    return x;
}

// nvcc merges the attributes of a function's declarations.
__device__ int isMarkedOnce();
int isMarkedOnce() {
    return onDevice(1);
}

int overloaded(const char* text);
__device__ int overloaded(int x) {
    return x;
}

struct Defaulted {
    Defaulted() = default;
    int value = 0;
};

struct EmptyConstructor {
    EmptyConstructor() {}
    int value;
};

struct Owner {
    Owner() {}
    Owner(const Owner& other) : value(other.value) {}
    ~Owner() {}
    int value = 0;
};

__device__ int deviceVariable;
__constant__ float table[4];
__managed__ int managedVariable;

__global__ void __launch_bounds__(256) callsAllThese(int* out, Owner owner) {
    __shared__ EmptyConstructor shared;
    const Defaulted defaulted;
    const auto twice = [=](int x) { return 2 * onDevice(x); };
    shared.value = twice(owner.value) + defaulted.value + deviceVariable + managedVariable;
    *out = shared.value + onBoth(1) + choosesBySide(2) + isMarkedByAMacro(3) + isMarkedOnce() +
           overloaded(4) + table[0];
#ifndef __CUDA_ARCH__
    *out = onHost(5);
#endif
}

template <typename T>
__global__ void isSpecialised(T* /*out*/) {}
template <>
void isSpecialised<int>(int* out) {
    *out = onDevice(1);
}

int main() {
    int (*address)(int) = onDevice;
    decltype(onDevice(1)) value = address != nullptr;
    cudaMemcpyToSymbol(deviceVariable, &value, sizeof(value));
    cudaMemcpyFromSymbol(&value, table, sizeof(value));
    managedVariable = deviceVariable;  // nvcc only warns
#ifdef __CUDA_ARCH__
    onDevice(1);
#endif

    void (*kernel)(int*) = discardsABranch;
    kernel<<<1, 1>>>(nullptr);
    namesWhatIsNeverCompiled<false><<<1, 1>>>(nullptr);
    const auto launch = [] { callsAllThese<<<dim3(1, 2), 1, 0, nullptr>>>(nullptr, Owner()); };
    launch();
    // clang-format off
    isSpecialised << <1, 1 >> > (&value);
    // clang-format on
    return std::min(onBoth(value), choosesBySide(1));
}
