// Arithmetic on a 16-bit float and on its pair type. narrow_float_types.h includes this.

// clang-format off
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
// Each of these defines a function for one value, and its twin for a pair.
#define PRIMER_NARROW_UNARY(one, two, result)                             \
    PRIMER_NARROW PRIMER_ONE one(PRIMER_ONE value) { const float a = value; return result; } \
    PRIMER_NARROW PRIMER_TWO two(PRIMER_TWO a) { return {one(a.x), one(a.y)}; }
#define PRIMER_NARROW_BINARY(one, two, result)                            \
    PRIMER_NARROW PRIMER_ONE one(PRIMER_ONE first, PRIMER_ONE second) { const float a = first, b = second; return result; } \
    PRIMER_NARROW PRIMER_TWO two(PRIMER_TWO a, PRIMER_TWO b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define PRIMER_FUSED(suffix, result)                               \
    PRIMER_NARROW PRIMER_ONE __hfma##suffix(PRIMER_ONE a, PRIMER_ONE b, PRIMER_ONE c) { const PRIMER_ONE sum = __hfma(a, b, c); return result; } \
    PRIMER_NARROW PRIMER_TWO __hfma2##suffix(PRIMER_TWO a, PRIMER_TWO b, PRIMER_TWO c) { return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; }
#define PRIMER_CLAMPED(value) PRIMER_ONE((value) > 1 ? 1.0F : (value) > 0 ? (value) : 0.0F)

// These are instructions of the device. A host's double is so precise that rounding twice does no harm.
#ifdef __CUDA_ARCH__
#define PRIMER_NARROW_ROUNDED(name, sign)                                                                                            \
    PRIMER_NARROW PRIMER_ONE __h##name##_rn(PRIMER_ONE a, PRIMER_ONE b) { PRIMER_ONE r; asm(PRIMER_PTX(#name ".rn") " %0, %1, %2;" : "=h"(r.__x) : "h"(a.__x), "h"(b.__x)); return r; } \
    PRIMER_NARROW PRIMER_TWO __h##name##2_rn(PRIMER_TWO a, PRIMER_TWO b) { unsigned r; asm(PRIMER_PTX(#name ".rn") "x2 %0, %1, %2;" : "=r"(r) : "r"(a.bits()), "r"(b.bits())); return PRIMER_TWO::withBits(r); }
PRIMER_NARROW PRIMER_ONE __hfma(PRIMER_ONE a, PRIMER_ONE b, PRIMER_ONE c) { PRIMER_ONE r; asm(PRIMER_PTX("fma.rn") " %0, %1, %2, %3;" : "=h"(r.__x) : "h"(a.__x), "h"(b.__x), "h"(c.__x)); return r; }
PRIMER_NARROW PRIMER_TWO __hfma2(PRIMER_TWO a, PRIMER_TWO b, PRIMER_TWO c) { unsigned r; asm(PRIMER_PTX("fma.rn") "x2 %0, %1, %2, %3;" : "=r"(r) : "r"(a.bits()), "r"(b.bits()), "r"(c.bits())); return PRIMER_TWO::withBits(r); }
#else
#define PRIMER_NARROW_ROUNDED(name, sign) PRIMER_NARROW_BINARY(__h##name##_rn, __h##name##2_rn, PRIMER_ONE_RAW{narrow(PRIMER_FORMAT, double(a) sign b)})
PRIMER_NARROW PRIMER_ONE __hfma(PRIMER_ONE a, PRIMER_ONE b, PRIMER_ONE c) { return PRIMER_ONE_RAW{narrow(PRIMER_FORMAT, ::primer::emulator::sumToOdd(double(float(a)) * float(b), float(c)))}; }
PRIMER_NARROW PRIMER_TWO __hfma2(PRIMER_TWO a, PRIMER_TWO b, PRIMER_TWO c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
#endif
// Without _rn, a product is fused with the sum that uses it; for bfloat16, from sm_90 on.
#ifdef __CUDA_ARCH__
#define PRIMER_FUSABLE_AS(T, sign) return PRIMER_ONE_RAW{__builtin_bit_cast(unsigned short, T(__builtin_bit_cast(T, a.__x) sign __builtin_bit_cast(T, b.__x)))}
#define PRIMER_FUSABLE(sign) if (PRIMER_FORMAT == ::primer::emulator::Format::Half) PRIMER_FUSABLE_AS(_Float16, sign); if (__CUDA_ARCH__ >= 900) PRIMER_FUSABLE_AS(__bf16, sign);
#else
#define PRIMER_FUSABLE(sign)
#endif
#define PRIMER_NARROW_ARITHMETIC(name, sign)                                                                   \
    PRIMER_NARROW_ROUNDED(name, sign)                                                                          \
    PRIMER_NARROW PRIMER_ONE __h##name(PRIMER_ONE a, PRIMER_ONE b) { PRIMER_FUSABLE(sign) return __h##name##_rn(a, b); } \
    PRIMER_NARROW PRIMER_TWO __h##name##2(PRIMER_TWO a, PRIMER_TWO b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; } \
    PRIMER_NARROW_BINARY(__h##name##_sat, __h##name##2_sat, PRIMER_CLAMPED(a sign b))
PRIMER_NARROW_ARITHMETIC(add, +)
PRIMER_NARROW_ARITHMETIC(sub, -)
PRIMER_NARROW_ARITHMETIC(mul, *)
PRIMER_NARROW_BINARY(__hdiv, __h2div, a / b)
PRIMER_NARROW_BINARY(__hmax, __hmax2, a > b || b != b || (a == b && __builtin_signbit(b)) ? a : b)
PRIMER_NARROW_BINARY(__hmin, __hmin2, a < b || b != b || (a == b && __builtin_signbit(a)) ? a : b)
PRIMER_NARROW_BINARY(__hmax_nan, __hmax2_nan, a != a || b != b ? PRIMER_ONE(PRIMER_ONE_RAW{0x7fff}) : __hmax(first, second))
PRIMER_NARROW_BINARY(__hmin_nan, __hmin2_nan, a != a || b != b ? PRIMER_ONE(PRIMER_ONE_RAW{0x7fff}) : __hmin(first, second))
PRIMER_FUSED(_sat, PRIMER_CLAMPED(float(sum)))
PRIMER_FUSED(_relu, __hmax_nan(sum, PRIMER_ONE(0.0F)))
PRIMER_NARROW_UNARY(__hneg, __hneg2, -a)
PRIMER_NARROW_UNARY(__habs, __habs2, fabsf(a))

#define PRIMER_FUNCTION(name, result) PRIMER_NARROW_UNARY(h##name, h2##name, result)
PRIMER_FUNCTION(ceil, ceilf(a)) PRIMER_FUNCTION(floor, floorf(a)) PRIMER_FUNCTION(rint, rintf(a)) PRIMER_FUNCTION(trunc, truncf(a))
PRIMER_FUNCTION(sqrt, sqrtf(a)) PRIMER_FUNCTION(rsqrt, 1 / sqrtf(a)) PRIMER_FUNCTION(rcp, 1 / a)
PRIMER_FUNCTION(exp, expf(a)) PRIMER_FUNCTION(exp2, exp2f(a)) PRIMER_FUNCTION(exp10, exp10f(a))
PRIMER_FUNCTION(log, logf(a)) PRIMER_FUNCTION(log2, log2f(a)) PRIMER_FUNCTION(log10, log10f(a))
PRIMER_FUNCTION(sin, sinf(a)) PRIMER_FUNCTION(cos, cosf(a)) PRIMER_FUNCTION(tanh, tanhf(a))

// A name that ends in u is also true if either value is NaN.
#define PRIMER_NARROW_TEST(name, result)                                                                  \
    PRIMER_NARROW bool __h##name(PRIMER_ONE first, PRIMER_ONE second) { const float a = first, b = second; return result; } \
    PRIMER_NARROW bool __hb##name##2(PRIMER_TWO a, PRIMER_TWO b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }     \
    PRIMER_NARROW PRIMER_TWO __h##name##2(PRIMER_TWO a, PRIMER_TWO b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; } \
    PRIMER_NARROW unsigned __h##name##2_mask(PRIMER_TWO a, PRIMER_TWO b) { return __h##name(a.x, b.x) * 0xffffU | __h##name(a.y, b.y) * 0xffff0000U; }
#define PRIMER_COMPARISON(name, sign, result, forOperator)                                         \
    PRIMER_NARROW_TEST(name, result) PRIMER_NARROW_TEST(name##u, (result) || a != a || b != b)                   \
    PRIMER_NARROW bool operator sign(PRIMER_ONE a, PRIMER_ONE b) { return __h##forOperator(a, b); } \
    PRIMER_NARROW bool operator sign(PRIMER_TWO a, PRIMER_TWO b) { return __hb##forOperator##2(a, b); }
PRIMER_COMPARISON(eq, ==, a == b, eq) PRIMER_COMPARISON(ne, !=, a < b || a > b, neu)
PRIMER_COMPARISON(lt, <, a < b, lt) PRIMER_COMPARISON(le, <=, a <= b, le)
PRIMER_COMPARISON(gt, >, a > b, gt) PRIMER_COMPARISON(ge, >=, a >= b, ge)
PRIMER_NARROW bool __hisnan(PRIMER_ONE a) { return a != a; }
PRIMER_NARROW PRIMER_TWO __hisnan2(PRIMER_TWO a) { return __hneu2(a, a); }
PRIMER_NARROW int __hisinf(PRIMER_ONE a) { return (float(a) == INFINITY) - (float(a) == -INFINITY); }

#define PRIMER_OPERATOR(T, sign, function)                                  \
    PRIMER_NARROW T operator sign(T a, T b) { return function(a, b); }      \
    PRIMER_NARROW T& operator sign##=(T& a, T b) { return a = function(a, b); }
#define PRIMER_OPERATORS(T, suffix, divide, ...)                            \
    PRIMER_OPERATOR(T, +, __hadd##suffix) PRIMER_OPERATOR(T, -, __hsub##suffix) \
    PRIMER_OPERATOR(T, *, __hmul##suffix) PRIMER_OPERATOR(T, /, divide)     \
    PRIMER_NARROW T operator+(T a) { return a; }                            \
    PRIMER_NARROW T operator-(T a) { return __hneg##suffix(a); }            \
    PRIMER_NARROW T& operator++(T& a) { return a += T(__VA_ARGS__); }       \
    PRIMER_NARROW T& operator--(T& a) { return a -= T(__VA_ARGS__); }       \
    PRIMER_NARROW T operator++(T& a, int) { const T old = a; ++a; return old; } \
    PRIMER_NARROW T operator--(T& a, int) { const T old = a; --a; return old; }
PRIMER_OPERATORS(PRIMER_ONE, , __hdiv, 1.0F)
PRIMER_OPERATORS(PRIMER_TWO, 2, __h2div, 1.0F, 1.0F)

#ifdef __CUDACC__
#define PRIMER_ATOMIC_ADD(T, Bits, suffix, letter)                                                        \
    template <typename = void> PRIMER_DEVICE T atomicAdd(T* address, T value) {                           \
        Bits old;                                                                                         \
        asm volatile(PRIMER_PTX("atom.add.noftz") suffix " %0, [%1], %2;" : "=" letter(old) : "l"(address), letter(__builtin_bit_cast(Bits, value)) : "memory"); \
        return __builtin_bit_cast(T, old);                                                                \
    }
PRIMER_ATOMIC_ADD(PRIMER_ONE, unsigned short, "", "h")
PRIMER_ATOMIC_ADD(PRIMER_TWO, unsigned, "x2", "r")

#define PRIMER_NARROW_SHUFFLE(name, Operand)                                                                     \
    PRIMER_DEVICE PRIMER_ONE name(unsigned mask, PRIMER_ONE value, Operand operand, int width = 32) { return PRIMER_ONE_RAW{(unsigned short)name(mask, unsigned(value.__x), operand, width)}; } \
    PRIMER_DEVICE PRIMER_TWO name(unsigned mask, PRIMER_TWO value, Operand operand, int width = 32) { return PRIMER_TWO::withBits(name(mask, value.bits(), operand, width)); }
PRIMER_NARROW_SHUFFLE(__shfl_sync, int) PRIMER_NARROW_SHUFFLE(__shfl_xor_sync, int) PRIMER_NARROW_SHUFFLE(__shfl_up_sync, unsigned) PRIMER_NARROW_SHUFFLE(__shfl_down_sync, unsigned)
#endif
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
    // clang-format on
