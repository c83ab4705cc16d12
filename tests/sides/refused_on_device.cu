// nvcc refuses each marked line. cpu-nvcc's message for the line has the words after the mark.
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
    return onHost(x);  // REFUSED: the host function `onHost`
}

inline __device__ int inlineHelper() {
    return hostVariable;  // REFUSED: the host variable `hostVariable`
}

__global__ void callsFunctions(int* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && onHost(i)) out[i] = 0;  // REFUSED: write __device__ in front
    out[1] = n > 0 ? onHost(n) : 0;      // REFUSED: `onHost`
    out[2] = CALL_BY_MACRO(__popc(n));   // REFUSED: `onHost`
    out[3] = twice(sqrtf(n));            // REFUSED: `twice`
    out[4] = square(n);                  // REFUSED: even if it is constexpr
    const auto lambda = [](int x) -> int {
        return onHost(x);  // REFUSED: `onHost`
    };
    out[5] = lambda(n) + inlineHelper();
}

__global__ void callsMembers(int* out, Point point) {
    out[0] = point.length();  // REFUSED: `length`
    out[1] = point + point;   // REFUSED: `operator+`
    const Point other(2);     // REFUSED: `Point`
}

__global__ void usesVariables(float* out) {
    out[0] = hostArray[threadIdx.x];  // REFUSED: pass its value to the kernel
    out[1] = hostPoint.x;             // REFUSED: `hostPoint`
}

__global__ void usesTheHostLibrary(int* out, const std::vector<int>* values) {
    out[0] = rand();                           // REFUSED: make the random numbers on the host
    out[1] = std::min(out[0], 3);              // REFUSED: with no std:: in front
    out[2] = std::numeric_limits<int>::max();  // REFUSED: INT_MAX
    out[3] = (*values)[0];                     // REFUSED: `std::vector`
    std::cout << out[0];                       // REFUSED: print with printf
}

template <typename T>
__global__ void isInstantiatedTwice(T* out) {
    *out = onHost(*out);  // REFUSED: `onHost`
}

int main() {
    isInstantiatedTwice<int><<<1, 1>>>(nullptr);
    isInstantiatedTwice<float><<<1, 1>>>(nullptr);
}
