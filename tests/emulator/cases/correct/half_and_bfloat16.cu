// Conversions and arithmetic of both 16-bit formats, on special and on random values.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "digest.cuh"

#ifndef COUNT
#define COUNT 1024
#endif

// The first 256 threads have every pair of special values.
__device__ unsigned short sixteenBits(int i, int which) {
    const unsigned short special[16] = {0,      0x8000, 1,      0x8001, 0x3c00, 0xbc00,
                                        0x3f80, 0x7bff, 0x7c00, 0xfc00, 0x7e00, 0x7f7f,
                                        0x7f80, 0xff80, 0x7fc1, 0x3800};
    if (i < 256 && COUNT < 65536) return special[i >> which % 2 * 4 & 15];
    const unsigned short first = i * 40503;
    return which == 0   ? first
           : i % 2 == 0 ? scrambled(i * 3 + which)
                        : first ^ (scrambled(i + which) & 0x87ff);
}

#define NUMBERS                                                                                    \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                           \
    const float f = __uint_as_float(                                                               \
        i % 2 == 0 ? scrambled(i) : (scrambled(i) & 0x87fff000) + 0x38000000 + i % 8 * 0x1000000); \
    const int n = int(scrambled(i)) >> i % 32;                                                     \
    const long long wide = (long long)n * scrambled(i + 1)

// Each row prints its own text, which the formatter would change.
// clang-format off
#define ARITHMETIC                                                                     \
    ROW(a + b); ROW(a - b); ROW(a * b); ROW(a / b); ROW(-a); ROW(__habs(a));           \
    ROW(__hfma(a, b, c)); ROW(__hfma_sat(a, b, c)); ROW(__hfma_relu(a, b, c));         \
    ROW(__hadd_sat(a, b)); ROW(__hmul_sat(a, b)); ROW(__hmax(a, b)); ROW(__hmin(a, b)); \
    ROW(__hmax_nan(a, b)); ROW(a < b); ROW(a != b); ROW(a == b); ROW(__hne(a, b));     \
    ROW(__hgeu(a, b)); ROW(__hisinf(a)); ROW(__hisnan(a)); ROW(hceil(a)); ROW(hfloor(a)); \
    ROW(hrint(a)); ROW(htrunc(a)); ROW(hsqrt(a)); ROW(hrsqrt(a)); ROW(hrcp(a));        \
    ROW(hexp(a)); ROW(hexp2(a)); ROW(hexp10(a)); ROW(hlog(a)); ROW(hlog2(a));          \
    ROW(hlog10(a)); ROW(hsin(a)); ROW(hcos(a)); ROW(htanh(a)); ROW(float(a)); ROW(int(a)); \
    ROW(p + q); ROW(p * q); ROW(p / q); ROW(__hfma2(p, q, p)); ROW(__hmax2(p, q));     \
    ROW(__hlt2(p, q)); ROW(__hble2(p, q)); ROW(__hgt2_mask(p, q)); ROW(p != q);        \
    ROW(__hneg2(p)); ROW(__lowhigh2highlow(p)); ROW(__high2float(p));                  \
    ROW(__shfl_xor_sync(~0U, a, 1)); ROW(__shfl_down_sync(~0U, p, 3))
// clang-format on

__global__ void halves(Table table) {
    NUMBERS;
    const half a = __ushort_as_half(sixteenBits(i, 0)), b = __ushort_as_half(sixteenBits(i, 1)),
               c = __ushort_as_half(sixteenBits(i, 2));
    const half2 p = __halves2half2(a, c), q = __half2half2(b);
    ROW(a);
    ROW(b);
    ROW(f);
    ROW(__float2half(f));
    ROW(__float2half_rz(f));
    ROW(__float2half_rd(f));
    ROW(__float2half_ru(f));
    ROW(__double2half(f * 1.0000000001));
    ROW(__floats2half2_rn(f, -f));
    ROW(__half22float2(p));
    ROW(__int2half_rn(n));
    ROW(__int2half_rz(n));
    ROW(__uint2half_ru(n));
    ROW(__ll2half_rd(wide));
    ROW(__half2int_rn(a));
    ROW(__half2uint_rd(a));
    ROW(__half2short_ru(a));
    ROW(__half2ushort_rz(a));
    ROW(__half2ll_rn(a));
    ROW(__half2ull_rz(a));
    ARITHMETIC;
}

__global__ void bfloats(Table table) {
    NUMBERS;
    const nv_bfloat16 a = __ushort_as_bfloat16(sixteenBits(i, 0)),
                      b = __ushort_as_bfloat16(sixteenBits(i, 1)),
                      c = __ushort_as_bfloat16(sixteenBits(i, 2));
    const nv_bfloat162 p = __halves2bfloat162(a, c), q = __bfloat162bfloat162(b);
    ROW(__float2bfloat16(f));
    ROW(__float2bfloat16_rz(f));
    ROW(__float2bfloat16_rd(f));
    ROW(__float2bfloat16_ru(f));
    ROW(__double2bfloat16(f * 1.0000000001));
    ROW(__floats2bfloat162_rn(f, -f));
    ROW(__bfloat1622float2(p));
    ROW(__int2bfloat16_rn(n));
    ROW(__int2bfloat16_rz(n));
    ROW(__uint2bfloat16_ru(n));
    ROW(__ll2bfloat16_rd(wide));
    ROW(__bfloat162int_rn(a));
    ROW(__bfloat162uint_rd(a));
    ROW(__bfloat162short_ru(a));
    ROW(__bfloat162ushort_rz(a));
    ROW(__bfloat162ll_rn(a));
    ROW(__bfloat162ull_rz(a));
    ARITHMETIC;
}

// Neighbours in one word must not disturb each other. The sums stop growing where 1 is too small.
__global__ void count(half* one, half2* two, nv_bfloat16* other) {
    atomicAdd(&one[threadIdx.x % 2], __float2half(1));
    atomicAdd(two, __floats2half2_rn(1, -0.25F));
    atomicAdd(other, __float2bfloat16(1));
}

int main() {
    const Table first(COUNT), second(COUNT);
    halves<<<COUNT / 128, 128>>>(first);
    bfloats<<<COUNT / 128, 128>>>(second);
    first.print();
    second.print();

    half* one = managed<half>(2);
    half2* two = managed<half2>(1);
    nv_bfloat16* other = managed<nv_bfloat16>(1);
    count<<<12, 250>>>(one, two, other);
    cudaDeviceSynchronize();
    printf("%g %g %g %g %g\n", float(one[0]), float(one[1]), __low2float(*two), __high2float(*two),
           float(*other));
    printf("on the host: %g %g\n", float(half(0.1F) * half(3)),
           float(nv_bfloat16(0.1F) + nv_bfloat16(3)));
}

// Makes NaNs and infinities on purpose.
