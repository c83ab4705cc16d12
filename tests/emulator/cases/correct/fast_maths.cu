// Flags: --use_fast_math
// What the flag changes: denormal floats, large divisors and the special cases of some functions.
// Makes NaNs and infinities on purpose.
#include <cuda_fp16.h>

#include "digest.cuh"

// clang-format off
__global__ void compute(Table table, const float* in) {
    const float tiny = in[0], huge = in[1], two = in[2], angle = in[3], small = in[4];
    const half faint = small;
    ROW(tiny * two), ROW(tiny > 0), ROW(fabsf(tiny)), ROW(fmaxf(tiny, 0)), ROW(ceilf(tiny)), ROW(double(tiny)), ROW(__fadd_rn(tiny, tiny));
    ROW(huge / (huge + two)), ROW(fdividef(two, huge)), ROW(sqrtf(tiny)), ROW(rsqrtf(tiny)), ROW(logf(tiny)), ROW(log2(tiny));
    ROW(expf(-45 * two)), ROW(exp2f(-65 * two)), ROW(powf(-two, two + 1)), ROW(int(1000 * sinf(angle))), ROW(int(1000 * cos(angle)));
    ROW(int(1000 * tanhf(two))), ROW(expm1f(tiny)), ROW(cbrtf(tiny)), ROW(ldexpf(two, -140)), ROW(__float2int_ru(tiny));
    ROW(faint), ROW(faint + faint), ROW(faint * half(two)), ROW(float(faint));
    ROW(half(two * 0.1667f) * half(two + 1) - half(1));
}

// Sign and class, since the last bits of these functions are not promised.
__device__ int kindOf(float value) {
    const unsigned bits = __float_as_uint(value), size = bits & 0x7fffffff;
    return size > 0x7f800000 ? 9 : (bits >> 31) * 4 + (size > 0) + (size >= 0x800000) + (size == 0x7f800000);
}

#define ONE(name) table.add(#name, kindOf(name(x)))
#define TWO(name) table.add(#name, kindOf(name(x, tiny)) + 10 * kindOf(name(small, x)))

__global__ void flush(Table table, const float* in) {
    const float tiny = in[0], small = in[5], x = in[6 + threadIdx.x];
    ONE(expm1f), ONE(log1pf), ONE(logbf), ONE(cbrtf), ONE(rcbrtf), ONE(roundf), ONE(asinf), ONE(atanf), ONE(sinpif);
    ONE(sinhf), ONE(asinhf), ONE(atanhf), ONE(erff), ONE(erfcf), ONE(erfinvf), ONE(erfcinvf), ONE(normcdff);
    ONE(normcdfinvf), ONE(lgammaf), ONE(tgammaf), ONE(j1f), ONE(y0f), ONE(y1f), ONE(floorf), ONE(fabsf);
    TWO(atan2f), TWO(hypotf), TWO(rhypotf), TWO(fmodf), TWO(remainderf), TWO(fdimf), TWO(nextafterf), TWO(copysignf);
    ROW(ilogbf(x)), ROW(ldexpf(x, 30)), ROW(ldexpf(x, -3)), ROW(lroundf(x));
}
// clang-format on

int main() {
    float* in = managed<float>(12);
    const float values[] = {1e-40F, 2e38F,   2,        1234567, 1e-6F, 2e-38F,
                            1e-40F, -1e-40F, 1.5e-38F, 0.75F,   9.5F,  -13.5F};
    memcpy(in, values, sizeof(values));
    const Table table(1);
    compute<<<1, 1>>>(table, in);
    table.print();
    const Table functions(6);
    flush<<<1, 6>>>(functions, in);
    functions.print();
    cudaFree(in);
    return cudaGetLastError();
}

// Makes NaNs and infinities on purpose.
