// A 16-bit float, its pair type and their conversions. cuda_fp16.h and cuda_bf16.h each include
// this, after they have said what the names are. PRIMER_NAMED(__float2, _rn) is __float2half_rn in
// one, and __float2bfloat16_rn in the other.
#include <cuda_runtime.h>

#include <type_traits>

#include "narrow_floats.h"

// Programs pass these functions to std::transform, where g++ cannot obey always_inline.
#ifdef __CUDACC__
#define PRIMER_NARROW PRIMER_HOST_DEVICE
#else
#define PRIMER_NARROW inline
#endif

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)

// clang-format off
struct alignas(2) PRIMER_ONE_RAW { unsigned short x; };
struct alignas(4) PRIMER_TWO_RAW { unsigned short x, y; };

struct alignas(2) PRIMER_ONE {
    using Rounding = ::primer::emulator::Rounding;
    template <typename T> using IfInteger = typename std::enable_if<std::is_integral<T>::value || std::is_enum<T>::value, int>::type;

    PRIMER_ONE() = default;
    PRIMER_NARROW constexpr PRIMER_ONE(PRIMER_ONE_RAW raw) : __x(raw.x) {}
    PRIMER_NARROW PRIMER_ONE(float value) : __x(from<Rounding::Nearest>(value).x) {}
    PRIMER_NARROW PRIMER_ONE(double value) : __x(from<Rounding::Nearest>(value).x) {}
    template <typename T, IfInteger<T> = 0>
    PRIMER_NARROW PRIMER_ONE(T value) : __x(fromInteger<Rounding::Nearest>(value).x) {}

    PRIMER_NARROW constexpr operator PRIMER_ONE_RAW() const { return {__x}; }
    PRIMER_NARROW operator PRIMER_ONE_RAW() const volatile { return {__x}; }
    PRIMER_NARROW PRIMER_ONE& operator=(const PRIMER_ONE_RAW& raw) { return __x = raw.x, *this; }
    PRIMER_NARROW void operator=(const PRIMER_ONE_RAW& raw) volatile { __x = raw.x; }
    PRIMER_NARROW operator float() const { return widened(__x); }
    PRIMER_NARROW constexpr explicit operator bool() const { return (__x & 0x7fff) != 0; }
    template <typename T, IfInteger<T> = 0>
    PRIMER_NARROW explicit operator T() const { return to<T, Rounding::Zero>(); }

    template <Rounding mode, typename T>
    static PRIMER_NARROW PRIMER_ONE_RAW fromInteger(T a) { return from<mode>(typename std::conditional<std::is_unsigned<T>::value, unsigned long long, long long>::type(a)); }

#ifdef __CUDA_ARCH__
#define PRIMER_CVT(mode, type, letter) asm(PRIMER_PTX("cvt" mode) type " %0, %1;" : "=h"(r) : letter(a))
#define PRIMER_FROM(T, type, letter, onHost)                                  \
    template <Rounding mode> static PRIMER_NARROW PRIMER_ONE_RAW from(T a) {  \
        unsigned short r;                                                     \
        if (mode == Rounding::Nearest) PRIMER_CVT(".rn", type, letter);       \
        else if (mode == Rounding::Zero) PRIMER_CVT(".rz", type, letter);     \
        else if (mode == Rounding::Down) PRIMER_CVT(".rm", type, letter);     \
        else PRIMER_CVT(".rp", type, letter);                                 \
        return {r};                                                           \
    }
    static PRIMER_NARROW float widened(unsigned short a) {
        if (PRIMER_FORMAT == ::primer::emulator::Format::Bfloat) return __uint_as_float(unsigned(a) << 16);
        PRIMER_PTX1(float, "f", "cvt.f32.f16", "h");
    }
    template <typename T, Rounding mode>
    PRIMER_NARROW T to() const {
        const float a = widened(__x);
        const float whole = mode == Rounding::Nearest ? rintf(a) : mode == Rounding::Down ? floorf(a) : mode == Rounding::Up ? ceilf(a) : a;
        const bool hasSign = std::is_signed<T>::value;
        if (sizeof(T) == 8) return hasSign ? T(__float2ll_rz(whole)) : T(__float2ull_rz(whole));
        const unsigned most = ~0U >> (32 - 8 * sizeof(T) + hasSign) % 32;
        return hasSign ? T(max(min(__float2int_rz(whole), int(most)), int(~most))) : T(min(__float2uint_rz(whole), most));
    }
#else
#define PRIMER_FROM(T, type, letter, onHost) template <Rounding mode> static PRIMER_NARROW PRIMER_ONE_RAW from(T a) { return {onHost}; }
    static PRIMER_NARROW float widened(unsigned short a) { return widen(PRIMER_FORMAT, a); }
    template <typename T, Rounding mode>
    PRIMER_NARROW T to() const { return T(roundToInteger(widened(__x), mode, 8 * sizeof(T), std::is_signed<T>::value)); }
#endif
    PRIMER_FROM(float, ".f32", "f", narrow(PRIMER_FORMAT, a, mode))
    PRIMER_FROM(double, ".f64", "d", narrowDouble(PRIMER_FORMAT, a))
    PRIMER_FROM(long long, ".s64", "l", narrow(PRIMER_FORMAT, ::primer::emulator::integerToOdd(a, true), mode))
    PRIMER_FROM(unsigned long long, ".u64", "l", narrow(PRIMER_FORMAT, ::primer::emulator::integerToOdd(a, false), mode))

    unsigned short __x;
};

struct alignas(4) PRIMER_TWO {
    PRIMER_TWO() = default;
    PRIMER_NARROW constexpr PRIMER_TWO(PRIMER_ONE low, PRIMER_ONE high) : x(low), y(high) {}
    PRIMER_NARROW constexpr PRIMER_TWO(PRIMER_TWO_RAW raw) : x(PRIMER_ONE_RAW{raw.x}), y(PRIMER_ONE_RAW{raw.y}) {}
    PRIMER_NARROW operator PRIMER_TWO_RAW() const { return {x.__x, y.__x}; }

    PRIMER_NARROW unsigned bits() const { return x.__x | unsigned(y.__x) << 16; }
    static PRIMER_NARROW PRIMER_TWO withBits(unsigned both) { return PRIMER_TWO_RAW{(unsigned short)both, (unsigned short)(both >> 16)}; }

    PRIMER_ONE x, y;
};

// Bits
PRIMER_NARROW unsigned short PRIMER_NAMED(__, _as_ushort)(PRIMER_ONE a) { return a.__x; }
PRIMER_NARROW short PRIMER_NAMED(__, _as_short)(PRIMER_ONE a) { return short(a.__x); }
PRIMER_NARROW PRIMER_ONE PRIMER_NAMED(__ushort_as_, )(unsigned short bits) { return PRIMER_ONE_RAW{bits}; }
PRIMER_NARROW PRIMER_ONE PRIMER_NAMED(__short_as_, )(short bits) { return PRIMER_ONE_RAW{(unsigned short)bits}; }

// Numbers
PRIMER_NARROW float PRIMER_NAMED(__, 2float)(PRIMER_ONE a) { return a; }
PRIMER_NARROW PRIMER_ONE PRIMER_NAMED(__float2, )(float a) { return a; }
PRIMER_NARROW PRIMER_ONE PRIMER_NAMED(__double2, )(double a) { return a; }
PRIMER_NARROW signed char PRIMER_NAMED(__, 2char_rz)(PRIMER_ONE a) { return static_cast<signed char>(a); }
PRIMER_NARROW unsigned char PRIMER_NAMED(__, 2uchar_rz)(PRIMER_ONE a) { return static_cast<unsigned char>(a); }

#define PRIMER_INTEGER(name, T, suffix, rounding)                                                  \
    PRIMER_NARROW T PRIMER_NAMED(__, 2##name##suffix)(PRIMER_ONE a) { return a.to<T, rounding>(); }  \
    PRIMER_NARROW PRIMER_ONE PRIMER_NAMED(__##name##2, suffix)(T a) { return PRIMER_ONE::fromInteger<rounding>(a); }
#define PRIMER_ROUNDINGS(suffix, rounding)                                                           \
    PRIMER_NARROW PRIMER_ONE PRIMER_NAMED(__float2, suffix)(float a) { return PRIMER_ONE::from<rounding>(a); } \
    PRIMER_INTEGER(short, short, suffix, rounding) PRIMER_INTEGER(ushort, unsigned short, suffix, rounding) \
    PRIMER_INTEGER(int, int, suffix, rounding) PRIMER_INTEGER(uint, unsigned, suffix, rounding)    \
    PRIMER_INTEGER(ll, long long, suffix, rounding) PRIMER_INTEGER(ull, unsigned long long, suffix, rounding)
PRIMER_ROUNDINGS(_rn, ::primer::emulator::Rounding::Nearest)
PRIMER_ROUNDINGS(_rz, ::primer::emulator::Rounding::Zero)
PRIMER_ROUNDINGS(_rd, ::primer::emulator::Rounding::Down)
PRIMER_ROUNDINGS(_ru, ::primer::emulator::Rounding::Up)

// Pairs
#define PRIMER_TWICE(name) PRIMER_PAIR_OF(name)
#define PRIMER_PAIR_OF(name) PRIMER_NAMED(name, 2)
PRIMER_NARROW PRIMER_TWO PRIMER_TWICE(PRIMER_NAMED(__, 2))(PRIMER_ONE a) { return {a, a}; }
PRIMER_NARROW PRIMER_TWO PRIMER_NAMED(make_, 2)(PRIMER_ONE low, PRIMER_ONE high) { return {low, high}; }
PRIMER_NARROW PRIMER_TWO PRIMER_NAMED(__halves2, 2)(PRIMER_ONE low, PRIMER_ONE high) { return {low, high}; }
PRIMER_NARROW PRIMER_TWO PRIMER_NAMED(__floats2, 2_rn)(float low, float high) { return {low, high}; }
PRIMER_NARROW PRIMER_TWO PRIMER_NAMED(__float2, 2_rn)(float a) { return {a, a}; }
PRIMER_NARROW PRIMER_TWO PRIMER_NAMED(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
PRIMER_NARROW float2 PRIMER_NAMED(__, 22float2)(PRIMER_TWO a) { return {a.x, a.y}; }
PRIMER_NARROW float __low2float(PRIMER_TWO a) { return a.x; }
PRIMER_NARROW float __high2float(PRIMER_TWO a) { return a.y; }
PRIMER_NARROW PRIMER_ONE PRIMER_NAMED(__low2, )(PRIMER_TWO a) { return a.x; }
PRIMER_NARROW PRIMER_ONE PRIMER_NAMED(__high2, )(PRIMER_TWO a) { return a.y; }
PRIMER_NARROW PRIMER_TWO PRIMER_NAMED(__low2, 2)(PRIMER_TWO a) { return {a.x, a.x}; }
PRIMER_NARROW PRIMER_TWO PRIMER_NAMED(__high2, 2)(PRIMER_TWO a) { return {a.y, a.y}; }
PRIMER_NARROW PRIMER_TWO PRIMER_NAMED(__lows2, 2)(PRIMER_TWO a, PRIMER_TWO b) { return {a.x, b.x}; }
PRIMER_NARROW PRIMER_TWO PRIMER_NAMED(__highs2, 2)(PRIMER_TWO a, PRIMER_TWO b) { return {a.y, b.y}; }
PRIMER_NARROW PRIMER_TWO __lowhigh2highlow(PRIMER_TWO a) { return {a.y, a.x}; }
// clang-format on

#include "narrow_float_arithmetic.h"
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)

#undef PRIMER_NAMED
#undef PRIMER_TWO_RAW
#undef PRIMER_ONE_RAW
#undef PRIMER_TWO
#undef PRIMER_ONE
#undef PRIMER_PTX
#undef PRIMER_FORMAT
