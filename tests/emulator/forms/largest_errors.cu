// For a GPU. Tries every float on each approximate instruction and function, and prints how far the
// result can be from what the emulator works out, which is the result in doubles, rounded once.
// docs/emulator-arithmetic.md has the figures.
//
//     nvcc -arch=sm_90 --extended-lambda largest_errors.cu && ./a.out
#include <cstdint>
#include <cstdio>

struct Errors {
    unsigned unitsInLastPlace;
    unsigned absolute;  // a float's bits; only of results that are over 4 units apart
    unsigned nans;      // on only one side
};

__managed__ Errors largest;

// Neighbouring floats differ by one.
__device__ long long rankOf(float value) {
    const long long magnitude = __float_as_uint(fabsf(value));
    return signbit(value) ? -magnitude : magnitude;
}

// A second operand, for those that have one, is a float with scrambled bits.
template <typename OnGpu, typename InDoubles>
__global__ void compare(OnGpu onGpu, InDoubles inDoubles) {
    Errors own{};
    for (uint32_t low = 0; low < 4096; ++low) {
        const uint32_t bits = (blockIdx.x * blockDim.x + threadIdx.x) * 4096 + low;
        const float x = __uint_as_float(bits), y = __uint_as_float(__brev(bits) * 0x9e3779b1U);
        const float gpu = onGpu(x, y), ours = static_cast<float>(inDoubles(x, y));
        own.nans += isnan(gpu) != isnan(ours) ? 1 : 0;
        if (isnan(gpu) || isnan(ours)) continue;
        const auto units = static_cast<unsigned>(llabs(rankOf(gpu) - rankOf(ours)));
        own.unitsInLastPlace = max(own.unitsInLastPlace, units);
        if (units > 4) own.absolute = max(own.absolute, __float_as_uint(fabsf(gpu - ours)));
    }
    atomicMax(&largest.unitsInLastPlace, own.unitsInLastPlace);
    atomicMax(&largest.absolute, own.absolute);
    if (own.nans != 0) atomicAdd(&largest.nans, own.nans);
}

template <typename OnGpu, typename InDoubles>
void print(const char* name, OnGpu onGpu, InDoubles inDoubles) {
    largest = {};
    compare<<<4096, 256>>>(onGpu, inDoubles);
    if (cudaDeviceSynchronize() != cudaSuccess) exit(1);
    float absolute = 0;
    memcpy(&absolute, &largest.absolute, sizeof(absolute));
    printf("%-16s %10u units, %.3g absolute, %u NaNs\n", name, largest.unitsInLastPlace, absolute,
           largest.nans);
}

__device__ double halfTurnsOf(double angle) {
    const float turns = __double2float_rz(angle * static_cast<float>(0.5 / M_PI));
    return fabsf(turns) < 0x1p-126F ? turns * 0.0 : 2.0 * turns;
}

// clang-format off
#define COMPARE(name, onGpu, inDoubles) print(name, [] __device__(float x, float y) { (void)y; onGpu; }, [] __device__(double x, double y) { (void)y; return inDoubles; })
#define PTX(opcode, inDoubles) COMPARE(opcode, asm(opcode ".f32 %0, %0;" : "+f"(x)); return x, inDoubles)
#define PTX2(opcode, inDoubles) COMPARE(opcode, asm(opcode ".f32 %0, %0, %1;" : "+f"(x) : "f"(y)); return x, inDoubles)
#define MATHS(name) COMPARE(#name "f", return name##f(x), name(x))
#define MATHS2(name) COMPARE(#name "f", return name##f(x, y), name(x, y))

int main() {
    PTX("rcp.approx", 1 / x), PTX("sqrt.approx", sqrt(x)), PTX("rsqrt.approx", 1 / sqrt(x));
    PTX("ex2.approx", exp2(x)), PTX("lg2.approx", log2(x)), PTX("tanh.approx", tanh(x));
    PTX("sin.approx", sinpi(halfTurnsOf(x))), PTX("cos.approx", cospi(halfTurnsOf(x)));
    PTX2("div.full", x / y), PTX2("div.approx", x / (fabs(y) > 0x1p126 ? y * INFINITY : y));
    MATHS(exp), MATHS(exp2), MATHS(exp10), MATHS(expm1), MATHS(log), MATHS(log2), MATHS(log10), MATHS(log1p);
    MATHS(sin), MATHS(cos), MATHS(tan), MATHS(asin), MATHS(acos), MATHS(atan), MATHS(sinpi), MATHS(cospi);
    MATHS(sinh), MATHS(cosh), MATHS(tanh), MATHS(asinh), MATHS(acosh), MATHS(atanh), MATHS(cbrt), MATHS(rcbrt);
    MATHS(erf), MATHS(erfc), MATHS(erfinv), MATHS(erfcinv), MATHS(erfcx), MATHS(normcdf), MATHS(normcdfinv);
    MATHS(tgamma), MATHS(lgamma), MATHS(j0), MATHS(j1), MATHS(y0), MATHS(y1);
    MATHS2(pow), MATHS2(atan2), MATHS2(hypot), MATHS2(rhypot);
}
// clang-format on
