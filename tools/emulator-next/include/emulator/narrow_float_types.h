// A 16-bit float, its pair type and their conversions. cuda_fp16.h and cuda_bf16.h each include
// this, after they have said what the names are. PRIMER_NAMED(__float2, _rn) is __float2half_rn in
// one, and __float2bfloat16_rn in the other.
#include <cuda_runtime.h>

#include <type_traits>

#include "narrow_floats.h"

// Programs pass these functions to std::transform, where g++ -O1 cannot obey always_inline. Only
// the checker needs it, and that compiles without optimisation.
#pragma push_macro("PRIMER_INLINE")
#ifdef __OPTIMIZE__
#undef PRIMER_INLINE
#define PRIMER_INLINE inline
#endif

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

// clang-format off
struct alignas(2) PRIMER_ONE_RAW { unsigned short x; };
struct alignas(4) PRIMER_TWO_RAW { unsigned short x, y; };

struct alignas(2) PRIMER_ONE {
    template <typename T> using IfInteger = typename std::enable_if<std::is_integral<T>::value || std::is_enum<T>::value, int>::type;

    PRIMER_ONE() = default;
    PRIMER_INLINE constexpr PRIMER_ONE(PRIMER_ONE_RAW raw) : __x(raw.x) {}
    PRIMER_INLINE PRIMER_ONE(float value) : __x(narrow(PRIMER_FORMAT, value)) {}
    PRIMER_INLINE PRIMER_ONE(double value) : __x(narrowDouble(PRIMER_FORMAT, value)) {}
    template <typename T, IfInteger<T> = 0>
    PRIMER_INLINE PRIMER_ONE(T value) : __x(narrowInteger(PRIMER_FORMAT, value)) {}

    PRIMER_INLINE operator PRIMER_ONE_RAW() const { return {__x}; }
    PRIMER_INLINE operator float() const { return widen(PRIMER_FORMAT, __x); }
    PRIMER_INLINE explicit operator bool() const { return (__x & 0x7fff) != 0; }
    template <typename T, IfInteger<T> = 0>
    PRIMER_INLINE explicit operator T() const { return to<T>(::primer::emulator::Rounding::Zero); }

    template <typename T>
    PRIMER_INLINE T to(::primer::emulator::Rounding rounding) const {
        return T(roundToInteger(widen(PRIMER_FORMAT, __x), rounding, 8 * sizeof(T), std::is_signed<T>::value));
    }

    unsigned short __x;
};

struct alignas(4) PRIMER_TWO {
    PRIMER_TWO() = default;
    PRIMER_INLINE constexpr PRIMER_TWO(PRIMER_ONE low, PRIMER_ONE high) : x(low), y(high) {}
    PRIMER_INLINE constexpr PRIMER_TWO(PRIMER_TWO_RAW raw) : x(PRIMER_ONE_RAW{raw.x}), y(PRIMER_ONE_RAW{raw.y}) {}
    PRIMER_INLINE operator PRIMER_TWO_RAW() const { return {x.__x, y.__x}; }

    PRIMER_ONE x, y;
};

// Bits
PRIMER_INLINE unsigned short PRIMER_NAMED(__, _as_ushort)(PRIMER_ONE a) { return a.__x; }
PRIMER_INLINE short PRIMER_NAMED(__, _as_short)(PRIMER_ONE a) { return short(a.__x); }
PRIMER_INLINE PRIMER_ONE PRIMER_NAMED(__ushort_as_, )(unsigned short bits) { return PRIMER_ONE_RAW{bits}; }
PRIMER_INLINE PRIMER_ONE PRIMER_NAMED(__short_as_, )(short bits) { return PRIMER_ONE_RAW{(unsigned short)bits}; }

// Numbers
PRIMER_INLINE float PRIMER_NAMED(__, 2float)(PRIMER_ONE a) { return a; }
PRIMER_INLINE PRIMER_ONE PRIMER_NAMED(__float2, )(float a) { return a; }
PRIMER_INLINE PRIMER_ONE PRIMER_NAMED(__double2, )(double a) { return a; }
PRIMER_INLINE signed char PRIMER_NAMED(__, 2char_rz)(PRIMER_ONE a) { return static_cast<signed char>(a); }
PRIMER_INLINE unsigned char PRIMER_NAMED(__, 2uchar_rz)(PRIMER_ONE a) { return static_cast<unsigned char>(a); }

#define PRIMER_INTEGER(name, T, suffix, rounding)                                                  \
    PRIMER_INLINE T PRIMER_NAMED(__, 2##name##suffix)(PRIMER_ONE a) { return a.to<T>(rounding); }  \
    PRIMER_INLINE PRIMER_ONE PRIMER_NAMED(__##name##2, suffix)(T a) { return PRIMER_ONE_RAW{narrowInteger(PRIMER_FORMAT, a, rounding)}; }
#define PRIMER_ROUNDED(suffix, rounding)                                                           \
    PRIMER_INLINE PRIMER_ONE PRIMER_NAMED(__float2, suffix)(float a) { return PRIMER_ONE_RAW{narrow(PRIMER_FORMAT, a, rounding)}; } \
    PRIMER_INTEGER(short, short, suffix, rounding) PRIMER_INTEGER(ushort, unsigned short, suffix, rounding) \
    PRIMER_INTEGER(int, int, suffix, rounding) PRIMER_INTEGER(uint, unsigned, suffix, rounding)    \
    PRIMER_INTEGER(ll, long long, suffix, rounding) PRIMER_INTEGER(ull, unsigned long long, suffix, rounding)
PRIMER_ROUNDED(_rn, ::primer::emulator::Rounding::Nearest)
PRIMER_ROUNDED(_rz, ::primer::emulator::Rounding::Zero)
PRIMER_ROUNDED(_rd, ::primer::emulator::Rounding::Down)
PRIMER_ROUNDED(_ru, ::primer::emulator::Rounding::Up)
#undef PRIMER_ROUNDED
#undef PRIMER_INTEGER

// Pairs
#define PRIMER_TWICE(name) PRIMER_PAIR_OF(name)
#define PRIMER_PAIR_OF(name) PRIMER_NAMED(name, 2)
PRIMER_INLINE PRIMER_TWO PRIMER_TWICE(PRIMER_NAMED(__, 2))(PRIMER_ONE a) { return {a, a}; }
#undef PRIMER_PAIR_OF
#undef PRIMER_TWICE
PRIMER_INLINE PRIMER_TWO PRIMER_NAMED(make_, 2)(PRIMER_ONE low, PRIMER_ONE high) { return {low, high}; }
PRIMER_INLINE PRIMER_TWO PRIMER_NAMED(__halves2, 2)(PRIMER_ONE low, PRIMER_ONE high) { return {low, high}; }
PRIMER_INLINE PRIMER_TWO PRIMER_NAMED(__floats2, 2_rn)(float low, float high) { return {low, high}; }
PRIMER_INLINE PRIMER_TWO PRIMER_NAMED(__float2, 2_rn)(float a) { return {a, a}; }
PRIMER_INLINE PRIMER_TWO PRIMER_NAMED(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
PRIMER_INLINE float2 PRIMER_NAMED(__, 22float2)(PRIMER_TWO a) { return {a.x, a.y}; }
PRIMER_INLINE float __low2float(PRIMER_TWO a) { return a.x; }
PRIMER_INLINE float __high2float(PRIMER_TWO a) { return a.y; }
PRIMER_INLINE PRIMER_ONE PRIMER_NAMED(__low2, )(PRIMER_TWO a) { return a.x; }
PRIMER_INLINE PRIMER_ONE PRIMER_NAMED(__high2, )(PRIMER_TWO a) { return a.y; }
PRIMER_INLINE PRIMER_TWO PRIMER_NAMED(__low2, 2)(PRIMER_TWO a) { return {a.x, a.x}; }
PRIMER_INLINE PRIMER_TWO PRIMER_NAMED(__high2, 2)(PRIMER_TWO a) { return {a.y, a.y}; }
PRIMER_INLINE PRIMER_TWO PRIMER_NAMED(__lows2, 2)(PRIMER_TWO a, PRIMER_TWO b) { return {a.x, b.x}; }
PRIMER_INLINE PRIMER_TWO PRIMER_NAMED(__highs2, 2)(PRIMER_TWO a, PRIMER_TWO b) { return {a.y, b.y}; }
PRIMER_INLINE PRIMER_TWO __lowhigh2highlow(PRIMER_TWO a) { return {a.y, a.x}; }
// clang-format on

#include "narrow_float_arithmetic.h"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#pragma pop_macro("PRIMER_INLINE")
#undef PRIMER_NAMED
#undef PRIMER_TWO_RAW
#undef PRIMER_ONE_RAW
#undef PRIMER_TWO
#undef PRIMER_ONE
#undef PRIMER_FORMAT
