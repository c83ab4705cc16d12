// Arithmetic on a 16-bit float and on its pair type. narrow_float_types.h includes this.

// clang-format off
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
// Each of these defines a function for one value, and its twin for a pair.
#define PRIMER_UNARY(one, two, result)                             \
    PRIMER_INLINE PRIMER_ONE one(PRIMER_ONE value) { const float a = value; return PRIMER_ONE_RAW{narrow(PRIMER_FORMAT, result)}; } \
    PRIMER_INLINE PRIMER_TWO two(PRIMER_TWO a) { return {one(a.x), one(a.y)}; }
#define PRIMER_BINARY(one, two, result)                            \
    PRIMER_INLINE PRIMER_ONE one(PRIMER_ONE first, PRIMER_ONE second) { const float a = first, b = second; return PRIMER_ONE_RAW{narrow(PRIMER_FORMAT, result)}; } \
    PRIMER_INLINE PRIMER_TWO two(PRIMER_TWO a, PRIMER_TWO b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define PRIMER_FUSED(suffix, result)                               \
    PRIMER_INLINE PRIMER_ONE __hfma##suffix(PRIMER_ONE x, PRIMER_ONE y, PRIMER_ONE z) { \
        const PRIMER_ONE sum = PRIMER_ONE_RAW{narrowProductPlus(PRIMER_FORMAT, x, y, z)}; \
        return result;                                             \
    }                                                              \
    PRIMER_INLINE PRIMER_TWO __hfma2##suffix(PRIMER_TWO a, PRIMER_TWO b, PRIMER_TWO c) { return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; }
#define PRIMER_CLAMPED(value) PRIMER_ONE((value) > 1 ? 1.0F : (value) > 0 ? (value) : 0.0F)

// A double has over twice the precision of either format, so rounding twice does no harm here.
#define PRIMER_ARITHMETIC(name, sign)                                                   \
    PRIMER_BINARY(name, name##2, double(a) sign b)                                      \
    PRIMER_BINARY(name##_rn, name##2_rn, double(a) sign b)                              \
    PRIMER_BINARY(name##_sat, name##2_sat, PRIMER_CLAMPED(double(a) sign b))
PRIMER_ARITHMETIC(__hadd, +)
PRIMER_ARITHMETIC(__hsub, -)
PRIMER_ARITHMETIC(__hmul, *)
PRIMER_BINARY(__hdiv, __h2div, double(a) / b)
PRIMER_BINARY(__hmax, __hmax2, a > b || b != b || (a == b && __builtin_signbit(b)) ? a : b)
PRIMER_BINARY(__hmin, __hmin2, a < b || b != b || (a == b && __builtin_signbit(a)) ? a : b)
PRIMER_BINARY(__hmax_nan, __hmax2_nan, a != a || b != b ? PRIMER_ONE(NAN) : __hmax(first, second))
PRIMER_BINARY(__hmin_nan, __hmin2_nan, a != a || b != b ? PRIMER_ONE(NAN) : __hmin(first, second))
PRIMER_FUSED(, sum)
PRIMER_FUSED(_sat, PRIMER_CLAMPED(float(sum)))
PRIMER_FUSED(_relu, __hmax_nan(sum, PRIMER_ONE(0.0F)))
PRIMER_UNARY(__hneg, __hneg2, -a)
PRIMER_UNARY(__habs, __habs2, fabsf(a))

#define PRIMER_MATHS(name, result) PRIMER_UNARY(h##name, h2##name, result)
PRIMER_MATHS(ceil, ceilf(a)) PRIMER_MATHS(floor, floorf(a)) PRIMER_MATHS(rint, rintf(a)) PRIMER_MATHS(trunc, truncf(a))
PRIMER_MATHS(sqrt, sqrt(double(a))) PRIMER_MATHS(rsqrt, 1 / sqrt(double(a))) PRIMER_MATHS(rcp, 1 / double(a))
PRIMER_MATHS(exp, exp(double(a))) PRIMER_MATHS(exp2, exp2(double(a))) PRIMER_MATHS(exp10, pow(10, double(a)))
PRIMER_MATHS(log, log(double(a))) PRIMER_MATHS(log2, log2(double(a))) PRIMER_MATHS(log10, log10(double(a)))
PRIMER_MATHS(sin, sin(double(a))) PRIMER_MATHS(cos, cos(double(a))) PRIMER_MATHS(tanh, tanh(double(a)))

// A name that ends in u is also true if either value is NaN.
#define PRIMER_TEST(name, result)                                                                  \
    PRIMER_INLINE bool __h##name(PRIMER_ONE first, PRIMER_ONE second) { const float a = first, b = second; return result; } \
    PRIMER_INLINE bool __hb##name##2(PRIMER_TWO a, PRIMER_TWO b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }     \
    PRIMER_INLINE PRIMER_TWO __h##name##2(PRIMER_TWO a, PRIMER_TWO b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; } \
    PRIMER_INLINE unsigned __h##name##2_mask(PRIMER_TWO a, PRIMER_TWO b) { return __h##name(a.x, b.x) * 0xffffU | __h##name(a.y, b.y) * 0xffff0000U; }
#define PRIMER_COMPARISON(name, sign, result, forOperator)                                         \
    PRIMER_TEST(name, result) PRIMER_TEST(name##u, (result) || a != a || b != b)                   \
    PRIMER_INLINE bool operator sign(PRIMER_ONE a, PRIMER_ONE b) { return __h##forOperator(a, b); } \
    PRIMER_INLINE bool operator sign(PRIMER_TWO a, PRIMER_TWO b) { return __hb##forOperator##2(a, b); }
PRIMER_COMPARISON(eq, ==, a == b, eq) PRIMER_COMPARISON(ne, !=, a < b || a > b, neu)
PRIMER_COMPARISON(lt, <, a < b, lt) PRIMER_COMPARISON(le, <=, a <= b, le)
PRIMER_COMPARISON(gt, >, a > b, gt) PRIMER_COMPARISON(ge, >=, a >= b, ge)
PRIMER_INLINE bool __hisnan(PRIMER_ONE a) { return a != a; }
PRIMER_INLINE PRIMER_TWO __hisnan2(PRIMER_TWO a) { return __hneu2(a, a); }
PRIMER_INLINE int __hisinf(PRIMER_ONE a) { return (float(a) == INFINITY) - (float(a) == -INFINITY); }

#define PRIMER_OPERATOR(T, sign, function)                                  \
    PRIMER_INLINE T operator sign(T a, T b) { return function(a, b); }      \
    PRIMER_INLINE T& operator sign##=(T& a, T b) { return a = function(a, b); }
#define PRIMER_OPERATORS(T, suffix, divide, ...)                            \
    PRIMER_OPERATOR(T, +, __hadd##suffix) PRIMER_OPERATOR(T, -, __hsub##suffix) \
    PRIMER_OPERATOR(T, *, __hmul##suffix) PRIMER_OPERATOR(T, /, divide)     \
    PRIMER_INLINE T operator+(T a) { return a; }                            \
    PRIMER_INLINE T operator-(T a) { return __hneg##suffix(a); }            \
    PRIMER_INLINE T& operator++(T& a) { return a += T(__VA_ARGS__); }       \
    PRIMER_INLINE T& operator--(T& a) { return a -= T(__VA_ARGS__); }       \
    PRIMER_INLINE T operator++(T& a, int) { const T old = a; ++a; return old; } \
    PRIMER_INLINE T operator--(T& a, int) { const T old = a; --a; return old; }
PRIMER_OPERATORS(PRIMER_ONE, , __hdiv, 1.0F)
PRIMER_OPERATORS(PRIMER_TWO, 2, __h2div, 1.0F, 1.0F)

#ifdef __CUDACC__
#define PRIMER_ATOMIC_ADD(T) \
    PRIMER_INLINE T atomicAdd(T* address, T value) { return ::primer::emulator::atomicUpdate(address, value, ::primer::emulator::Atomic::Accumulate, [](T a, T b, ::primer::emulator::Target) { return a + b; }); }
PRIMER_ATOMIC_ADD(PRIMER_ONE)
PRIMER_ATOMIC_ADD(PRIMER_TWO)
#undef PRIMER_ATOMIC_ADD
#endif
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses, readability-identifier-naming)
// clang-format on

#undef PRIMER_OPERATORS
#undef PRIMER_OPERATOR
#undef PRIMER_COMPARISON
#undef PRIMER_TEST
#undef PRIMER_MATHS
#undef PRIMER_ARITHMETIC
#undef PRIMER_CLAMPED
#undef PRIMER_FUSED
#undef PRIMER_BINARY
#undef PRIMER_UNARY
