// Flags: --use_fast_math
// What the flag changes: denormal floats, large divisors and the special cases of some functions.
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
}
// clang-format on

int main() {
    float* in = managed<float>(5);
    const float values[] = {1e-40F, 2e38F, 2, 1234567, 1e-6F};
    memcpy(in, values, sizeof(values));
    const Table table(1);
    compute<<<1, 1>>>(table, in);
    table.print();
    cudaFree(in);
    return cudaGetLastError();
}
