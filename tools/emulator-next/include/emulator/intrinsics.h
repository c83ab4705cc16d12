// CUDA's additions to the maths library, and its bit intrinsics. The fast, approximate functions
// are the exact ones here.
#pragma once

#include <limits.h>
#include <math.h>

#include "kernel.h"

namespace primer {
namespace emulator {

template <typename To, typename From>
To bitCast(From from) {
    const union {
        From from;
        To to;
    } both{from};
    return both.to;
}

// A GPU clamps a number that does not fit.
template <typename Integer>
Integer saturate(double whole, Integer least, Integer most, Integer forNan) {
    if (std::isnan(whole)) return forNan;
    return whole <= double(least) ? least : whole >= double(most) ? most : Integer(whole);
}

double inverseErf(double x);
double inverseErfc(double x);

// a * b + c, a / b or the root of a, rounded as the last letter of an intrinsic's name says.
enum class Formula { ProductPlus, Quotient, Root };
float rounded(Formula formula, char direction, float a, float b = 0, float c = 0);
double rounded(Formula formula, char direction, double a, double b = 0, double c = 0);
float roundedToFloat(char direction, double value);

unsigned findSetBit(unsigned bits, unsigned start, int count);

// A GPU works __powf out as 2^(y log x), which has no value for a negative x or for 0^0.
inline float fastPower(float x, float y) {
    return x < 0 || (x == 0 && y == 0) ? NAN : powf(x, y);
}

}  // namespace emulator
}  // namespace primer

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
// clang-format off
#define PRIMER_INTEGER_MIN_MAX(T)                                       \
    PRIMER_MIN_MAX(T, T, T) PRIMER_MIN_MAX(unsigned T, unsigned T, unsigned T) \
    PRIMER_MIN_MAX(unsigned T, T, unsigned T) PRIMER_MIN_MAX(unsigned T, unsigned T, T)
#define PRIMER_MIN_MAX(T, A, B)                                                              \
    inline T min(A a, B b) { const T x = a, y = b; return y < x ? y : x; }                   \
    inline T max(A a, B b) { const T x = a, y = b; return x < y ? y : x; }
PRIMER_INTEGER_MIN_MAX(int)
PRIMER_INTEGER_MIN_MAX(long)
PRIMER_INTEGER_MIN_MAX(long long)
#define PRIMER_FLOAT_MIN_MAX(T, A, B, suffix)                       \
    inline T min(A a, B b) { return fmin##suffix(T(a), T(b)); }     \
    inline T max(A a, B b) { return fmax##suffix(T(a), T(b)); }
PRIMER_FLOAT_MIN_MAX(float, float, float, f)
PRIMER_FLOAT_MIN_MAX(double, double, double, )
PRIMER_FLOAT_MIN_MAX(double, float, double, )
PRIMER_FLOAT_MIN_MAX(double, double, float, )
#undef PRIMER_FLOAT_MIN_MAX
#undef PRIMER_INTEGER_MIN_MAX
#undef PRIMER_MIN_MAX
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

// Templates, so that they give way to the C library's own where a new one has them.
#define PRIMER_MATHS(name, result)                                                     \
    template <typename = void> double name(double x) { return result; }                \
    template <typename = void> float name##f(float x) { return float(name(double(x))); } \
    template <typename = void> float name(float x) { return name##f(x); }              \
    template <typename = void> double name(int x) { return name(double(x)); }
PRIMER_MATHS(rsqrt, 1 / sqrt(x))
PRIMER_MATHS(rcbrt, 1 / cbrt(x))
PRIMER_MATHS(sinpi, x == rint(x) ? x * 0 : sin(M_PI * remainder(x, 2)))
PRIMER_MATHS(cospi, sinpi(0.5 - fabs(remainder(x, 2))))
PRIMER_MATHS(normcdf, erfc(-x * M_SQRT1_2) / 2)
PRIMER_MATHS(erfcinv, primer::emulator::inverseErfc(x))
PRIMER_MATHS(erfinv, primer::emulator::inverseErf(x))
PRIMER_MATHS(normcdfinv, -M_SQRT2 * erfcinv(2 * x))
#undef PRIMER_MATHS
inline void sincospif(float x, float* sine, float* cosine) { *sine = sinpif(x); *cosine = cospif(x); }
inline void sincospi(double x, double* sine, double* cosine) { *sine = sinpi(x); *cosine = cospi(x); }
inline float norm3df(float x, float y, float z) { return hypotf(hypotf(x, y), z); }
inline float rhypotf(float x, float y) { return float(1 / hypot(double(x), double(y))); }
inline float fdividef(float x, float y) { return x / y; }
// It multiplies by 1 / y, which is 0 once y passes 2^126.
inline float __fdividef(float x, float y) { return fabsf(y) > 1 / __FLT_MIN__ ? x * copysignf(0, y) : x / y; }
inline float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }

// Macros, because glibc declares these names for its own use.
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __powf ::primer::emulator::fastPower
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf

#define PRIMER_ROUNDED(prefix, T)                                      \
    inline T prefix##add_rn(T a, T b) { return a + b; }                \
    inline T prefix##sub_rn(T a, T b) { return a - b; }                \
    inline T prefix##mul_rn(T a, T b) { return a * b; }                \
    inline T prefix##div_rn(T a, T b) { return a / b; }                \
    inline T prefix##rcp_rn(T a) { return 1 / a; }                     \
    inline T prefix##sqrt_rn(T a) { return sqrt(a); }
PRIMER_ROUNDED(__f, float)
PRIMER_ROUNDED(__d, double)
#undef PRIMER_ROUNDED
#define PRIMER_FORMULA(formula, letter, ...) return primer::emulator::rounded(primer::emulator::Formula::formula, #letter[0], __VA_ARGS__)
#define PRIMER_DIRECTED(prefix, fused, T, letter)                                                   \
    inline T fused##_r##letter(T a, T b, T c) { PRIMER_FORMULA(ProductPlus, letter, a, b, c); }      \
    inline T prefix##add_r##letter(T a, T b) { return fused##_r##letter(a, 1, b); }                  \
    inline T prefix##sub_r##letter(T a, T b) { return fused##_r##letter(a, 1, -b); }                 \
    inline T prefix##mul_r##letter(T a, T b) { return fused##_r##letter(a, b, copysign(T(0), a * b)); } \
    inline T prefix##div_r##letter(T a, T b) { PRIMER_FORMULA(Quotient, letter, a, b); }             \
    inline T prefix##rcp_r##letter(T a) { return prefix##div_r##letter(1, a); }                      \
    inline T prefix##sqrt_r##letter(T a) { PRIMER_FORMULA(Root, letter, a); }
#define PRIMER_DIRECTION(letter)                                                                     \
    PRIMER_DIRECTED(__f, __fmaf, float, letter) PRIMER_DIRECTED(__d, __fma, double, letter)          \
    inline float __double2float_r##letter(double x) { return primer::emulator::roundedToFloat(#letter[0], x); } \
    inline float __int2float_r##letter(int x) { return __double2float_r##letter(x); }
PRIMER_DIRECTION(z) PRIMER_DIRECTION(d) PRIMER_DIRECTION(u)
#undef PRIMER_DIRECTION
#undef PRIMER_DIRECTED
#undef PRIMER_FORMULA
inline float __frsqrt_rn(float x) { return rsqrtf(x); }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }

#define PRIMER_TO_INTEGER(name, T, ...)                                                             \
    inline T name##_rn(double x) { return primer::emulator::saturate<T>(rint(x), __VA_ARGS__); }    \
    inline T name##_rz(double x) { return primer::emulator::saturate<T>(trunc(x), __VA_ARGS__); }   \
    inline T name##_rd(double x) { return primer::emulator::saturate<T>(floor(x), __VA_ARGS__); }   \
    inline T name##_ru(double x) { return primer::emulator::saturate<T>(ceil(x), __VA_ARGS__); }
PRIMER_TO_INTEGER(__float2int, int, INT_MIN, INT_MAX, 0)
PRIMER_TO_INTEGER(__float2uint, unsigned, 0, UINT_MAX, 0)
PRIMER_TO_INTEGER(__float2ll, long long, LLONG_MIN, LLONG_MAX, LLONG_MIN)
PRIMER_TO_INTEGER(__double2int, int, INT_MIN, INT_MAX, INT_MIN)
PRIMER_TO_INTEGER(__double2uint, unsigned, 0, UINT_MAX, 1U << 31)
PRIMER_TO_INTEGER(__double2ll, long long, LLONG_MIN, LLONG_MAX, LLONG_MIN)
#undef PRIMER_TO_INTEGER
inline float __int2float_rn(int x) { return float(x); }
inline float __uint2float_rn(unsigned x) { return float(x); }
inline float __double2float_rn(double x) { return float(x); }
inline double __int2double_rn(int x) { return x; }

inline int __float_as_int(float x) { return primer::emulator::bitCast<int>(x); }
inline unsigned __float_as_uint(float x) { return primer::emulator::bitCast<unsigned>(x); }
inline float __int_as_float(int x) { return primer::emulator::bitCast<float>(x); }
inline float __uint_as_float(unsigned x) { return primer::emulator::bitCast<float>(x); }
inline long long __double_as_longlong(double x) { return primer::emulator::bitCast<long long>(x); }
inline double __longlong_as_double(long long x) { return primer::emulator::bitCast<double>(x); }

inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) { return primer::emulator::bitCast<double>((unsigned long long)high << 32 | unsigned(low)); }

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned __fns(unsigned bits, unsigned start, int count) { return primer::emulator::findSetBit(bits, start, count); }
inline int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
inline int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
inline int __mul24(int a, int b) { return int((long long)(int(unsigned(a) << 8) >> 8) * (int(unsigned(b) << 8) >> 8)); }
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mulhi(int a, int b) { return int((long long)a * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) { return unsigned((unsigned long long)a * b >> 32); }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return (unsigned long long)(__uint128_t(a) * b >> 64); }
inline int __hadd(int a, int b) { return int(((long long)a + b) >> 1); }
inline unsigned __sad(int a, int b, unsigned sum) { return sum + (unsigned(max(a, b)) - unsigned(min(a, b))); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (max(a, b) - min(a, b)); }
// clang-format on

inline unsigned long long __brevll(unsigned long long x) {
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; ++bit) reversed |= (x >> bit & 1) << (63 - bit);
    return reversed;
}
inline unsigned __brev(unsigned x) {
    return unsigned(__brevll(x) >> 32);
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return unsigned(((unsigned long long)high << 32 | low) >> (shift & 31));
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return unsigned(((unsigned long long)high << 32 | low) << (shift & 31) >> 32);
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    const unsigned long long bytes = (unsigned long long)high << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; ++i)
        result |= unsigned(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}
inline unsigned __dp4a(unsigned a, unsigned b, unsigned sum) {
    for (int shift = 0; shift < 32; shift += 8) sum += (a >> shift & 0xff) * (b >> shift & 0xff);
    return sum;
}
inline int __dp4a(int a, int b, int sum) {
    for (int shift = 0; shift < 32; shift += 8)
        sum += (signed char)(a >> shift) * (signed char)(b >> shift);
    return sum;
}

// Cache hints mean nothing here.
// clang-format off
template <typename T> PRIMER_INLINE T __ldg(const T* address) { return *address; }
template <typename T> PRIMER_INLINE T __ldcg(const T* address) { return *address; }
template <typename T> PRIMER_INLINE T __ldcs(const T* address) { return *address; }
template <typename T> PRIMER_INLINE T __ldca(const T* address) { return *address; }
template <typename T> PRIMER_INLINE T __ldlu(const T* address) { return *address; }
template <typename T, typename U> PRIMER_INLINE void __stwb(T* address, U value) { *address = value; }
template <typename T, typename U> PRIMER_INLINE void __stwt(T* address, U value) { *address = value; }
template <typename T, typename U> PRIMER_INLINE void __stcg(T* address, U value) { *address = value; }
template <typename T, typename U> PRIMER_INLINE void __stcs(T* address, U value) { *address = value; }
// clang-format on
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
