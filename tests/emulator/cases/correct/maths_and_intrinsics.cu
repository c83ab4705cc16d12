// The maths functions and intrinsics whose results are exact, and the overloads of the others.
// Makes NaNs and infinities on purpose.
#include <cuda_fp16.h>
#include <mma.h>

#include <cmath>

#include "digest.cuh"

constexpr int kThreads = 128;

// clang-format off
__device__ float number(unsigned seed) {
    const float edges[] = {0.0F, -0.0F, 0.5F, -1.5F, 2.5F, 1e-42F, 3e9F, -1e19F, 3e38F, INFINITY, -INFINITY, 0.49999997F};
    const unsigned bits = scrambled(seed);
    return bits % 4 == 0 ? edges[bits / 4 % 12] : float(int(bits)) / float(1 << (8 + bits % 23));
}

__device__ float moderate(unsigned seed) { return float(int(scrambled(seed))) * 0x1p-29F; }

// A NaN from the library has no promised bits.
template <typename T>
__device__ T tidy(T value) { return isnan(value) ? T(-7) : value; }

// Keeps few enough digits of an approximate result to compare it exactly.
__device__ int coarse(double value) { return __double2int_rn(value * 16); }

#define MODES(name, ...) ROW(name##_rn(__VA_ARGS__)), ROW(name##_rz(__VA_ARGS__)), ROW(name##_rd(__VA_ARGS__)), ROW(name##_ru(__VA_ARGS__))

__global__ void rounding(Table table) {
    const unsigned seed = threadIdx.x * 8;
    const float a = number(seed), b = number(seed + 1), c = number(seed + 2);
    const double x = __ddiv_rn(a, 3), y = __ddiv_rn(b, 7);
    const unsigned bits = scrambled(seed + 3);
    const unsigned long long wide = bits * 0x123456789ULL;
    MODES(__fadd, a, b), MODES(__fsub, a, b), MODES(__fmul, a, b), MODES(__fdiv, a, b), MODES(__frcp, a), MODES(__fsqrt, a);
    MODES(__dadd, x, y), MODES(__dmul, x, y), MODES(__ddiv, x, y), MODES(__dsqrt, x), MODES(__fmaf, a, b, c), MODES(__fma, x, y, x);
    MODES(__float2int, a), MODES(__float2uint, a), MODES(__float2ll, a), MODES(__float2ull, a), MODES(__double2float, x);
    MODES(__double2int, x), MODES(__double2ull, x), MODES(__int2float, bits), MODES(__ull2float, wide), MODES(__ll2double, wide);
}

__global__ void exact(Table table) {
    const unsigned seed = threadIdx.x * 8;
    const float a = number(seed), b = number(seed + 1), m = moderate(seed), n = moderate(seed + 1);
    const double x = a;
    const unsigned u = scrambled(seed + 3) << threadIdx.x % 7 >> threadIdx.x / 4, v = scrambled(seed + 4), w = scrambled(seed + 5);
    const int i = int(v), j = int(w);
    int whole = 0;
    float part = 0;
    ROW(roundf(a)), ROW(round(x)), ROW(rintf(a)), ROW(nearbyint(x)), ROW(std::floor(a)), ROW(ceil(x)), ROW(truncf(a));
    ROW(lroundf(a)), ROW(llround(x)), ROW(lrintf(a)), ROW(llrint(x)), ROW(ilogbf(a)), ROW(logb(x)), ROW(copysignf(a, b));
    ROW(frexpf(a, &whole)), ROW(whole), ROW(frexp(x, &whole)), ROW(whole), ROW(modff(a, &part)), ROW(part);
    ROW(remquof(m * 16, n, &whole)), ROW(whole % 8), ROW(ldexpf(a, i % 200)), ROW(scalbln(x, i % 1500)), ROW(nextafterf(a, b));
    ROW(tidy(fmodf(a, b))), ROW(tidy(remainderf(a, b))), ROW(fdimf(a, b)), ROW(fminf(a, b)), ROW(fmax(x, 1.0)), ROW(std::abs(a));
    ROW(tidy(sqrtf(a))), ROW(tidy(__frsqrt_rn(a))), ROW(fmaf(m, n, b)), ROW(__saturatef(a)), ROW(min(a, b)), ROW(max(a, x / 2));
    ROW(bool(isinf(a))), ROW(bool(std::isfinite(x))), ROW(bool(isnan(a - b))), ROW(bool(signbit(a))), ROW(__double2hiint(x)), ROW(__hiloint2double(i >> 2, j));
    ROW(min(i, j)), ROW(min(i, w)), ROW(max(v, j)), ROW(llmax(i, j)), ROW(abs(i)), ROW(labs(j));
    ROW(__popc(u)), ROW(__clz(u)), ROW(__ffs(u)), ROW(__ffsll((long long)u << 30)), ROW(__clzll(u)), ROW(__brev(u)), ROW(__brevll(v));
    ROW(__mul24(i, j)), ROW(__umul24(v, w)), ROW(__mulhi(i, j)), ROW(__umulhi(v, w)), ROW(__mul64hi(1LL * i * v, 1LL * j * u));
    ROW(__sad(i, j, u)), ROW(__usad(v, w, u)), ROW(__rhadd(i, j)), ROW(__uhadd(v, w)), ROW(__urhadd(v, w)), ROW(__byte_perm(u, v, w));
    ROW(__funnelshift_l(v, w, u)), ROW(__funnelshift_rc(v, w, u)), ROW(__dp4a(i, j, 5)), ROW(__dp2a_hi(v, w, u)), ROW(__fns(v, w % 32, i % 5));
    ROW(sizeof(pow(m, 2))), ROW(sizeof(pow(m, 2.0))), ROW(sizeof(exp(m))), ROW(sizeof(std::pow(m, 2))), ROW(sizeof(rsqrt(m)));
}

__global__ void approximate(Table table) {
    const float m = moderate(threadIdx.x * 2), n = moderate(threadIdx.x * 2 + 1), p = fabsf(m) + 0.25F;
    const float three[] = {m, n, p};
    float sine, cosine;
    sincospif(m, &sine, &cosine);
    ROW(coarse(__expf(m))), ROW(coarse(__exp10f(m / 4))), ROW(coarse(__logf(p))), ROW(coarse(__log2f(p))), ROW(coarse(__log10f(p)));
    ROW(coarse(__sinf(m))), ROW(coarse(__cosf(m))), ROW(coarse(__tanf(m / 4))), ROW(coarse(__powf(m, n / 4))), ROW(coarse(__fdividef(n, p)));
    ROW(coarse(sine)), ROW(coarse(cosine)), ROW(coarse(norm3df(m, n, p))), ROW(coarse(rnorm4d(m, n, p, 1))), ROW(coarse(normf(3, three)));
    ROW(coarse(rsqrtf(p))), ROW(coarse(pow(m, 3))), ROW(coarse(log2(threadIdx.x + 1.0))), ROW(coarse(std::atan2(m, n)));
}

// A product of halves is fused with a sum, unless either says _rn.
__global__ void fusedHalves(Table table, const half2* in) {
    const half2* own = in + threadIdx.x * 16;
    ROW(own[0].x * own[1].x + own[2].x), ROW(own[3].x - own[4].x * own[5].x), ROW(__hadd(__hmul_rn(own[6].x, own[7].x), own[8].x));
    ROW(own[9] * own[10] + own[11]), ROW(__hadd2_rn(__hmul2(own[12], own[13]), own[14]));
}
// clang-format on

template <int m, int n, int k, typename T, typename Sum>
__global__ void multiply(const T* in, Sum* out) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, m, n, k, T, row_major> a;
    fragment<matrix_b, m, n, k, T, col_major> b;
    fragment<accumulator, m, n, k, Sum> sums;
    fill_fragment(sums, 3);
    load_matrix_sync(a, in, 16);
    load_matrix_sync(b, in + 512, 16);
    mma_sync(sums, a, b, sums);
    store_matrix_sync(out, sums, n, mem_row_major);
}

template <int m, int n, int k, typename T, typename Sum>
void tryProduct(const char* name) {
    T* in = managed<T>(1024);
    Sum* out = managed<Sum>(m * n);
    for (int i = 0; i < 1024; ++i) in[i] = T(scrambled(i));
    multiply<m, n, k><<<1, 32>>>(in, out);
    cudaDeviceSynchronize();
    printDigest(name, out, m * n);
    cudaFree(in);
    cudaFree(out);
}

int main() {
    for (auto kernel : {rounding, exact, approximate}) {
        const Table table(kThreads);
        kernel<<<1, kThreads>>>(table);
        table.print();
    }
    half2* halves = managed<half2>(kThreads * 16);
    for (int i = 0; i < kThreads * 16; ++i)
        halves[i] = __floats2half2_rn(int(scrambled(i)) * 1e-9F, int(scrambled(~i)) * 1e-9F);
    const Table table(kThreads);
    fusedHalves<<<1, kThreads>>>(table, halves);
    table.print();
    cudaFree(halves);
    tryProduct<16, 16, 16, signed char, int>("signed bytes");
    tryProduct<8, 32, 16, unsigned char, int>("unsigned bytes");
    tryProduct<8, 8, 4, double, double>("doubles");
    printf("%.5f %.5f %.5f %.5f %d\n", rsqrtf(2), normcdf(1.0), erfinv(0.5), sinpi(0.25),
           max(1, 2));
    return cudaGetLastError();
}

// Makes NaNs and infinities on purpose.
