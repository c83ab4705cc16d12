// nvcc refuses each marked line. So does cpu-nvcc, with the words after the mark.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <vector>

int onHost(int x) {
    return x;
}
constexpr int square(int x) {
    return x * x;
}
template <typename T>
T twice(T x) {
    return 2 * x;
}
#define CALL_BY_MACRO(x) onHost(x)

struct Point {
    explicit Point(int value) : x(value) {}
    int length() const { return x; }
    int x;
};
int operator+(const Point& a, const Point& b) {
    return a.x + b.x;
}

int hostVariable;
float hostArray[4];
Point hostPoint(1);

__device__ int helper(int x) {
    return onHost(x);  // REFUSED: device code calls a host function
}

inline __device__ int inlineHelper() {
    return hostVariable;  // REFUSED: device code uses a host variable
}

__global__ void callsFunctions(int* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && onHost(i)) out[i] = 0;  // REFUSED: write __device__ in front
    out[1] = n > 0 ? onHost(n) : 0;      // REFUSED: 'onHost'
    out[2] = CALL_BY_MACRO(__popc(n));   // REFUSED: 'onHost'
    out[3] = twice(sqrtf(n));            // REFUSED: 'twice'
    out[4] = square(n);                  // REFUSED: even if it is constexpr
    const auto lambda = [](int x) -> int {
        return onHost(x);  // REFUSED: 'onHost'
    };
    out[5] = lambda(n) + inlineHelper();
}

__global__ void callsMembers(int* out, Point point) {
    out[0] = point.length();  // REFUSED: 'length'
    out[1] = point + point;   // REFUSED: a host function
    const Point other(2);     // REFUSED: a host function
}

__global__ void usesVariables(float* out) {
    out[0] = hostArray[threadIdx.x];  // REFUSED: pass its value to the kernel
    out[1] = hostPoint.x;             // REFUSED: 'hostPoint'
}

__global__ void usesTheHostLibrary(int* out, const std::vector<int>* values) {
    out[0] = rand();                           // REFUSED: make random numbers with cuRAND
    out[1] = std::min(out[0], 3);              // REFUSED: own min, with no std::
    out[2] = std::numeric_limits<int>::max();  // REFUSED: INT_MAX
    out[3] = (*values)[0];                     // REFUSED: in place of a std::vector
    std::cout << out[0];                       // REFUSED: Print with printf
}

const int hostTable[] = {1, 2, 3};
__constant__ int constantValue;

__global__ void usesConstants(int* out) {
    out[0] = hostTable[threadIdx.x];  // REFUSED: the host array `hostTable`
    constantValue = 1;                // REFUSED: writes to the constant `constantValue`
}

template <typename T>
__global__ void isInstantiatedTwice(T* out) {
    *out = onHost(*out);  // REFUSED: 'onHost'
}

int main() {
    isInstantiatedTwice<int><<<1, 1>>>(nullptr);
    isInstantiatedTwice<float><<<1, 1>>>(nullptr);
}
