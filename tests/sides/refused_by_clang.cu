// nvcc accepts all of this. cpu-nvcc refuses each marked line, with the words after the mark.
// clang-format off
int onHost(int x) { return x; }
__device__ int onDevice(int x) { return x; }
int hostVariable;

// Code that nvcc never compiles.
constexpr bool kDebug = false;
__global__ void namesHostCode(int* out) {
    *out = sizeof(onHost(1));                // CLANG: unless it never compiles that line
    if constexpr (kDebug) *out = onHost(1);  // CLANG: unless it never compiles that line
    (void)hostVariable;                      // CLANG: unless it never compiles that line
}
template <typename T> __global__ void isNeverUsed(T* out) { *out = onHost(1); }  // CLANG: unless it never
inline __device__ int isNeverCalled() { return onHost(1); }                      // CLANG: unless it never

// nvcc only warns here.
__host__ __device__ int onBoth(int x) { return onHost(x); }  // CLANG: inside #ifdef __CUDA_ARCH__
__constant__ int table[2];
__global__ void writesConstant() { table[1] = 1; }  // CLANG: warns and makes the kernel fail

// nvcc merges the attributes of a function's declarations.
struct Counter {
    __device__ int first();
    int second();
};
int Counter::first() { return 0; }              // CLANG: the same words on each declaration
__device__ int Counter::second() { return 1; }  // CLANG: the same words on each declaration
template <typename T> __global__ void isSpecialised(T* /*out*/) {}
template <> void isSpecialised<int>(int* /*out*/) {}  // CLANG: the same words on each declaration

// Extensions of g++.
void* useExtensions(int n, void* bytes) {
    float sums[n] = {0};  // CLANG: use a std::vector
    bytes = bytes + n;    // CLANG: cast the pointer to char*
    return bytes;
}
