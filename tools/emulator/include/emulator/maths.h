// The maths library of device code, and min and max. Each function is a builtin that the optimiser
// knows, or a row of ptx/arithmetic.def.
//
// This comes before the C++ library's <cmath>, whose functions then stay on the host, beside these.
#pragma once
#pragma clang system_header

#include "extra_maths.h"
#include "intrinsics.h"
#include "simd.h"

// clang-format off
namespace primer {
namespace emulator {

// As in C++, an integer or a mixture of types is worked out in double.
template <bool areNumbers, typename Result> struct IfNumbers {};
template <typename Result> struct IfNumbers<true, Result> { using Type = Result; };
template <typename A, typename B = A, typename C = A, typename Result = double>
using Promoted = typename IfNumbers<__is_arithmetic(A) && __is_arithmetic(B) && __is_arithmetic(C), Result>::Type;

}  // namespace emulator
}  // namespace primer

// sqrtf(float), and sqrt of a float, a double or an integer.
#define PRIMER_UNARY_TO(Float, Double, name, inFloat, inDouble) \
    PRIMER_MATHS Float name##f(float a) { inFloat; }            \
    PRIMER_MATHS Float name(float a) { return name##f(a); }     \
    PRIMER_MATHS Double name(double a) { inDouble; }            \
    template <typename A> PRIMER_MATHS primer::emulator::Promoted<A, A, A, Double> name(A a) { return name(double(a)); }
#define PRIMER_UNARY(name, inFloat, inDouble) PRIMER_UNARY_TO(float, double, name, inFloat, inDouble)
#define PRIMER_BINARY(name, inFloat, inDouble)                           \
    PRIMER_MATHS float name##f(float a, float b) { inFloat; }            \
    PRIMER_MATHS float name(float a, float b) { return name##f(a, b); }  \
    PRIMER_MATHS double name(double a, double b) { inDouble; }           \
    template <typename A, typename B> PRIMER_MATHS primer::emulator::Promoted<A, B> name(A a, B b) { return name(double(a), double(b)); }

#define PRIMER_FLOAT_ROW(name) PRIMER_PTX1(float, "f", "__nv_" #name PRIMER_FTZ ".f32", "f")
#define PRIMER_DOUBLE_ROW(name) PRIMER_PTX1(double, "d", "__nv_" #name ".f64", "d")
#define PRIMER_ROW(name) PRIMER_UNARY(name, PRIMER_FLOAT_ROW(name), PRIMER_DOUBLE_ROW(name))
#define PRIMER_ROW2(name) PRIMER_BINARY(name, PRIMER_PTX2(float, "f", "__nv_" #name PRIMER_FTZ ".f32", "f"), PRIMER_PTX2(double, "d", "__nv_" #name ".f64", "d"))
#define PRIMER_BUILTIN(name) PRIMER_UNARY(name, return __builtin_##name##f(a), return __builtin_##name(a))
#define PRIMER_BUILTIN2(name) PRIMER_BINARY(name, return __builtin_##name##f(a, b), return __builtin_##name(a, b))

#ifdef __USE_FAST_MATH__
#define PRIMER_MAY_BE_FAST(name) PRIMER_UNARY(name, return __##name##f(a), PRIMER_DOUBLE_ROW(name))
PRIMER_BINARY(pow, return __powf(a, b), PRIMER_PTX2(double, "d", "__nv_pow.f64", "d"))
PRIMER_UNARY(exp2, return primer::emulator::roughExp2(a), PRIMER_DOUBLE_ROW(exp2))
PRIMER_MATHS float fdividef(float a, float b) { return __fdividef(a, b); }
#else
#define PRIMER_MAY_BE_FAST PRIMER_ROW
PRIMER_ROW2(pow)
PRIMER_ROW(exp2)
PRIMER_MATHS float fdividef(float a, float b) { return a / b; }
#endif
PRIMER_MAY_BE_FAST(exp) PRIMER_MAY_BE_FAST(exp10) PRIMER_MAY_BE_FAST(log) PRIMER_MAY_BE_FAST(log2) PRIMER_MAY_BE_FAST(log10)
PRIMER_MAY_BE_FAST(sin) PRIMER_MAY_BE_FAST(cos) PRIMER_MAY_BE_FAST(tan) PRIMER_MAY_BE_FAST(tanh)

#ifdef __CUDA_FTZ
PRIMER_UNARY(fabs, PRIMER_PTX1(float, "f", "abs.ftz.f32", "f"), return __builtin_fabs(a))  // the builtin may only clear a bit
#else
PRIMER_BUILTIN(fabs)
#endif
PRIMER_BUILTIN(sqrt) PRIMER_BUILTIN(floor) PRIMER_BUILTIN(ceil) PRIMER_BUILTIN(trunc)
PRIMER_BUILTIN(rint) PRIMER_BUILTIN(nearbyint) PRIMER_BUILTIN2(fmin) PRIMER_BUILTIN2(fmax)
// The builtin would go through abs and neg, which change a NaN and obey --ftz.
#define PRIMER_COPYSIGN(type, letter) asm("copysign" type " %0, %1, %0;" : "+" letter(a) : letter(b)); return a
PRIMER_BINARY(copysign, PRIMER_COPYSIGN(".f32", "f"), PRIMER_COPYSIGN(".f64", "d"))
#undef PRIMER_COPYSIGN
PRIMER_ROW(expm1) PRIMER_ROW(log1p) PRIMER_ROW(logb) PRIMER_ROW(cbrt) PRIMER_ROW(rcbrt) PRIMER_ROW(round)
PRIMER_ROW(asin) PRIMER_ROW(acos) PRIMER_ROW(atan) PRIMER_ROW(sinpi) PRIMER_ROW(cospi)
PRIMER_ROW(sinh) PRIMER_ROW(cosh) PRIMER_ROW(asinh) PRIMER_ROW(acosh) PRIMER_ROW(atanh)
PRIMER_ROW(erf) PRIMER_ROW(erfc) PRIMER_ROW(erfinv) PRIMER_ROW(erfcinv) PRIMER_ROW(erfcx) PRIMER_ROW(normcdf) PRIMER_ROW(normcdfinv)
PRIMER_ROW(lgamma) PRIMER_ROW(tgamma) PRIMER_ROW(j0) PRIMER_ROW(j1) PRIMER_ROW(y0) PRIMER_ROW(y1)
PRIMER_ROW2(atan2) PRIMER_ROW2(hypot) PRIMER_ROW2(rhypot) PRIMER_ROW2(fmod) PRIMER_ROW2(remainder) PRIMER_ROW2(fdim) PRIMER_ROW2(nextafter)
PRIMER_UNARY(rsqrt, PRIMER_PTX1(float, "f", "rsqrt.approx" PRIMER_FTZ ".f32", "f"), PRIMER_PTX1(double, "d", "rsqrt.approx.f64", "d"))
PRIMER_UNARY_TO(int, int, ilogb, PRIMER_PTX1(int, "r", "__nv_ilogb" PRIMER_FTZ ".f32", "f"), PRIMER_PTX1(int, "r", "__nv_ilogb.f64", "d"))
PRIMER_UNARY_TO(long long, long long, llrint, return __float2ll_rn(a), return __double2ll_rn(a))
PRIMER_UNARY_TO(long, long, lrint, return llrint(a), return llrint(a))
PRIMER_UNARY_TO(long long, long long, llround, return llrint(round(a)), return llrint(round(a)))
PRIMER_UNARY_TO(long, long, lround, return llround(a), return llround(a))

// Those with other parameters. The suffix is f or nothing.
#define PRIMER_OTHERS(T, suffix, letter, row)                                                                            \
    PRIMER_MATHS T fma##suffix(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }                             \
    PRIMER_MATHS T ldexp##suffix(T a, int b) { T r; asm("__nv_ldexp" row " %0, %1, %2;" : "=" letter(r) : letter(a), "r"(b)); return r; } \
    PRIMER_MATHS T scalbn##suffix(T a, int b) { return ldexp##suffix(a, b); }                                            \
    PRIMER_MATHS T scalbln##suffix(T a, long b) { return ldexp##suffix(a, b > 9999 ? 9999 : b < -9999 ? -9999 : int(b)); } \
    PRIMER_MATHS T frexp##suffix(T a, int* exponent) { return ldexp##suffix(a, -(*exponent = a != 0 && __builtin_isfinite(a) ? ilogb(a) + 1 : 0)); } \
    PRIMER_MATHS T modf##suffix(T a, T* whole) { *whole = trunc(a); return copysign(__builtin_isinf(a) ? T(0) : a - trunc(a), a); } \
    PRIMER_MATHS void sincos##suffix(T a, T* sine, T* cosine) { *sine = sin(a); *cosine = cos(a); }                      \
    PRIMER_MATHS void sincospi##suffix(T a, T* sine, T* cosine) { *sine = sinpi(a); *cosine = cospi(a); }                \
    PRIMER_MATHS T remquo##suffix(T a, T b, int* quotient) {                                                             \
        const double part = fmod(fabs(double(a)), 8 * fabs(double(b)));                                                  \
        const int low = __double2int_rn((part - remainder(part, double(b))) / fabs(double(b))) & 7;                      \
        *quotient = (a < 0) != (b < 0) ? -low : low;                                                                     \
        return remainder(a, b);                                                                                          \
    }
PRIMER_OTHERS(float, f, "f", PRIMER_FTZ ".f32") PRIMER_OTHERS(float, , "f", PRIMER_FTZ ".f32") PRIMER_OTHERS(double, , "d", ".f64")
template <typename A, typename B, typename C> PRIMER_MATHS primer::emulator::Promoted<A, B, C> fma(A a, B b, C c) { return fma(double(a), double(b), double(c)); }
template <typename A> PRIMER_MATHS primer::emulator::Promoted<A> ldexp(A a, int b) { return ldexp(double(a), b); }
PRIMER_MATHS float nanf(const char*) { return __int_as_float(0x7fffffff); }
PRIMER_MATHS double nan(const char*) { return __longlong_as_double(0xfff8000000000000); }

#define PRIMER_NORMS(T, suffix)                                                                                          \
    PRIMER_MATHS T norm##suffix(int count, const T* values) { double sum = 0; for (int i = 0; i < count; ++i) sum = hypot(sum, double(values[i])); return T(sum); } \
    PRIMER_MATHS T norm4d##suffix(T a, T b, T c, T d) { return T(hypot(hypot(double(a), double(b)), hypot(double(c), double(d)))); } \
    PRIMER_MATHS T norm3d##suffix(T a, T b, T c) { return norm4d##suffix(a, b, c, 0); }                                  \
    PRIMER_MATHS T rnorm##suffix(int count, const T* values) { return 1 / norm##suffix(count, values); }                 \
    PRIMER_MATHS T rnorm4d##suffix(T a, T b, T c, T d) { return 1 / norm4d##suffix(a, b, c, d); }                        \
    PRIMER_MATHS T rnorm3d##suffix(T a, T b, T c) { return 1 / norm3d##suffix(a, b, c); }
PRIMER_NORMS(float, f) PRIMER_NORMS(double, )

#define PRIMER_TEST(name)                                                      \
    PRIMER_MATHS bool name(float a) { return __builtin_##name(a); }            \
    PRIMER_MATHS bool name(double a) { return __builtin_##name(a); }           \
    template <typename A> PRIMER_MATHS primer::emulator::Promoted<A, A, A, bool> name(A a) { return name(double(a)); }
#define PRIMER_TEST2(name)                                                       \
    PRIMER_MATHS bool name(float a, float b) { return __builtin_##name(a, b); }  \
    PRIMER_MATHS bool name(double a, double b) { return __builtin_##name(a, b); }
PRIMER_TEST(isnan) PRIMER_TEST(isinf) PRIMER_TEST(isfinite) PRIMER_TEST(isnormal) PRIMER_TEST(signbit)
PRIMER_TEST2(isgreater) PRIMER_TEST2(isgreaterequal) PRIMER_TEST2(isless) PRIMER_TEST2(islessequal) PRIMER_TEST2(islessgreater) PRIMER_TEST2(isunordered)
PRIMER_MATHS int fpclassify(float a);
PRIMER_MATHS int fpclassify(double a);

PRIMER_MATHS int abs(int a) { return __builtin_elementwise_abs(a); }
PRIMER_MATHS long abs(long a) { return __builtin_elementwise_abs(a); }
PRIMER_MATHS long long abs(long long a) { return __builtin_elementwise_abs(a); }
PRIMER_MATHS float abs(float a) { return fabs(a); }
PRIMER_MATHS double abs(double a) { return fabs(a); }
PRIMER_MATHS long labs(long a) { return abs(a); }
PRIMER_MATHS long long llabs(long long a) { return abs(a); }

namespace std {
#define PRIMER_BOTH(name) using ::name; using ::name##f;
PRIMER_BOTH(acos) PRIMER_BOTH(acosh) PRIMER_BOTH(asin) PRIMER_BOTH(asinh) PRIMER_BOTH(atan) PRIMER_BOTH(atan2) PRIMER_BOTH(atanh)
PRIMER_BOTH(cbrt) PRIMER_BOTH(ceil) PRIMER_BOTH(copysign) PRIMER_BOTH(cos) PRIMER_BOTH(cosh) PRIMER_BOTH(erf) PRIMER_BOTH(erfc)
PRIMER_BOTH(exp) PRIMER_BOTH(exp2) PRIMER_BOTH(expm1) PRIMER_BOTH(fabs) PRIMER_BOTH(fdim) PRIMER_BOTH(floor) PRIMER_BOTH(fma)
PRIMER_BOTH(fmax) PRIMER_BOTH(fmin) PRIMER_BOTH(fmod) PRIMER_BOTH(frexp) PRIMER_BOTH(hypot) PRIMER_BOTH(ilogb) PRIMER_BOTH(ldexp)
PRIMER_BOTH(lgamma) PRIMER_BOTH(llrint) PRIMER_BOTH(llround) PRIMER_BOTH(log) PRIMER_BOTH(log10) PRIMER_BOTH(log1p) PRIMER_BOTH(log2)
PRIMER_BOTH(logb) PRIMER_BOTH(lrint) PRIMER_BOTH(lround) PRIMER_BOTH(modf) PRIMER_BOTH(nan) PRIMER_BOTH(nearbyint) PRIMER_BOTH(nextafter)
PRIMER_BOTH(pow) PRIMER_BOTH(remainder) PRIMER_BOTH(remquo) PRIMER_BOTH(rint) PRIMER_BOTH(round) PRIMER_BOTH(scalbln) PRIMER_BOTH(scalbn)
PRIMER_BOTH(sin) PRIMER_BOTH(sinh) PRIMER_BOTH(sqrt) PRIMER_BOTH(tan) PRIMER_BOTH(tanh) PRIMER_BOTH(tgamma) PRIMER_BOTH(trunc)
using ::abs; using ::labs; using ::llabs; using ::fpclassify; using ::isfinite; using ::isinf; using ::isnan; using ::isnormal; using ::signbit;
using ::isgreater; using ::isgreaterequal; using ::isless; using ::islessequal; using ::islessgreater; using ::isunordered;
}  // namespace std

#include <math.h>
#include <stdlib.h>

PRIMER_MATHS int fpclassify(float a) { return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, a); }
PRIMER_MATHS int fpclassify(double a) { return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, a); }

// Host code has min and max too, and the functions that CUDA adds to C's.
#define PRIMER_EXTREME(name, T, A, B) PRIMER_HOST_DEVICE T name(A a, B b) { return __builtin_elementwise_##name((T)a, (T)b); }
#define PRIMER_MIN_MAX(T, A, B) PRIMER_EXTREME(min, T, A, B) PRIMER_EXTREME(max, T, A, B)
#define PRIMER_MIXED_MIN_MAX(T, Other) PRIMER_MIN_MAX(T, T, T) PRIMER_MIN_MAX(T, T, Other) PRIMER_MIN_MAX(T, Other, T) PRIMER_MIN_MAX(Other, Other, Other)
PRIMER_MIXED_MIN_MAX(unsigned, int) PRIMER_MIXED_MIN_MAX(unsigned long, long) PRIMER_MIXED_MIN_MAX(unsigned long long, long long) PRIMER_MIXED_MIN_MAX(double, float)
PRIMER_HOST_DEVICE unsigned umin(unsigned a, unsigned b) { return min(a, b); }
PRIMER_HOST_DEVICE unsigned umax(unsigned a, unsigned b) { return max(a, b); }
PRIMER_HOST_DEVICE long long llmin(long long a, long long b) { return min(a, b); }
PRIMER_HOST_DEVICE long long llmax(long long a, long long b) { return max(a, b); }
PRIMER_HOST_DEVICE unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
PRIMER_HOST_DEVICE unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

#define PRIMER_ON_HOST(name)                                                                        \
    inline double name(double a) noexcept { return primer::emulator::maths::name(a); }              \
    inline float name##f(float a) noexcept { return float(primer::emulator::maths::name(a)); }      \
    inline float name(float a) { return name##f(a); }                                               \
    inline double name(int a) { return name(double(a)); }
PRIMER_ON_HOST(rsqrt) PRIMER_ON_HOST(rcbrt) PRIMER_ON_HOST(sinpi) PRIMER_ON_HOST(cospi) PRIMER_ON_HOST(erfinv)
PRIMER_ON_HOST(erfcinv) PRIMER_ON_HOST(erfcx) PRIMER_ON_HOST(normcdf) PRIMER_ON_HOST(normcdfinv)
// Those of the C library that C++ has no overload of.
#define PRIMER_OF_FLOAT(name) template <typename A> typename primer::emulator::IfNumbers<__is_same(A, float), A>::Type name(A a) { return name##f(a); }
PRIMER_OF_FLOAT(exp10) PRIMER_OF_FLOAT(j0) PRIMER_OF_FLOAT(j1) PRIMER_OF_FLOAT(y0) PRIMER_OF_FLOAT(y1)
inline void sincos(float a, float* sine, float* cosine) { sincosf(a, sine, cosine); }
inline void sincospi(double a, double* sine, double* cosine) { *sine = sinpi(a); *cosine = cospi(a); }
inline void sincospif(float a, float* sine, float* cosine) { *sine = sinpif(a); *cosine = cospif(a); }
// clang-format on
