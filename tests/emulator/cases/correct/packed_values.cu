// Flags: -arch=sm_90
// The SIMD intrinsics on bytes and 16-bit halves, and atomic sums of whole vectors.
#include "digest.cuh"

constexpr int kThreads = 256;

// Half of the bytes are at an end of the signed or the unsigned range.
__device__ unsigned operand(unsigned seed) {
    unsigned bytes = 0;
    for (int i = 0; i < 4; ++i) {
        const unsigned random = scrambled(4 * seed + i);
        bytes = bytes << 8 | ((random & 256 ? 0x00ff7f80 >> (random & 24) : random) & 255);
    }
    return bytes;
}

#define SIZES(name, ...) \
    table.add(#name, uint64_t{name##2(__VA_ARGS__)} << 32 | name##4(__VA_ARGS__))
#define SIGNS(name) SIZES(name##s, a, b), SIZES(name##u, a, b)
#define ORDERS(name)                                                                \
    SIZES(name##eq, a, b), SIZES(name##ne, a, b), SIGNS(name##lt), SIGNS(name##le), \
        SIGNS(name##gt), SIGNS(name##ge)

__global__ void simd(Table table) {
    const unsigned a = operand(threadIdx.x);
    const unsigned b = operand(threadIdx.x + kThreads);
    SIZES(__vabs, a), SIZES(__vabsss, a), SIZES(__vneg, a), SIZES(__vnegss, a);
    SIZES(__vadd, a, b), SIZES(__vsub, a, b), SIZES(__vhaddu, a, b);
    SIZES(__vaddss, a, b), SIZES(__vaddus, a, b), SIZES(__vsubss, a, b), SIZES(__vsubus, a, b);
    SIGNS(__vabsdiff), SIGNS(__vavg), SIGNS(__vmax), SIGNS(__vmin), SIGNS(__vsad);
    ORDERS(__vcmp), ORDERS(__vset);
    ROW(__dp4a(make_char4(a, a >> 8, 3, -4), make_char4(b, 6, b >> 8, -8), 9));
    ROW(__dp2a_lo(make_ushort2(a, a >> 16), make_uchar4(b, b >> 8, 7, 8), 9U));
    ROW(__dp2a_hi(make_short2(a, a >> 16), make_char4(5, 6, b, b >> 8), 9));
}

__global__ void addVectors(float4* four, float2* two) {
    const float x = threadIdx.x;
    atomicAdd(four, make_float4(1, x, -x, 0.5f));
    atomicAdd_block(two, make_float2(x, 2));
    __syncthreads();
    if (threadIdx.x > 0) return;
    const float4 old = atomicAdd_system(four, make_float4(1, 2, 3, 4));
    const float2 pair = atomicAdd(two, make_float2(1, 2));
    printf("%g %g %g %g, %g %g\n", old.x, old.y, old.z, old.w, pair.x, pair.y);
}

int main() {
    const Table table(kThreads);
    simd<<<1, kThreads>>>(table);
    table.print();

    float* sums = managed<float>(6);
    addVectors<<<1, kThreads>>>(reinterpret_cast<float4*>(sums),
                                reinterpret_cast<float2*>(sums + 4));
    cudaDeviceSynchronize();
    printDigest("sums", sums, 6);
    cudaFree(sums);
}
