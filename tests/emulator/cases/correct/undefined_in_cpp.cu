// Flags: -w
// C++ leaves these undefined. A GPU has one answer, and programs rely on it.
#include <cmath>
#include <cstdio>

__global__ void conversions(float big, float nan, float minus, float infinity, double wide) {
    printf("%d %d %d %u %u\n", int(big), int(-big), int(nan), unsigned(minus), unsigned(big));
    printf("%lld %llu %lld %d\n", (long long)big, (unsigned long long)minus, (long long)nan,
           int(wide));
    const float tooBig = -300 * minus;
    printf("%d %d %d\n", (unsigned char)tooBig, (signed char)tooBig, short(tooBig * 200));
    int best = infinity;
    printf("%d\n", min(best, 5));
}

__global__ void shifts(int n, int minus) {
    printf("%x %x %d %llx\n", (1u << n) - 1, 0x80000000u >> n, minus >> (n + 1), 1ull << 2 * n);
}

__device__ int swapPair(int* pair) {
    const int first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
}

__global__ void missingReturn(int a, int b) {
    int pair[2] = {a, b};
    swapPair(pair);
    printf("%d %d\n", pair[0], pair[1]);
}

int main() {
    conversions<<<1, 1>>>(1e20f, NAN, -1.0f, INFINITY, 1e20);
    shifts<<<1, 1>>>(32, -8);
    missingReturn<<<1, 1>>>(1, 2);
    return cudaDeviceSynchronize();
}
