// CUDA's arithmetic intrinsics. Most are one PTX instruction.
#pragma once
#pragma clang system_header

#include "vector_types.h"

// Static, since the C library has host functions with some of these names.
#define PRIMER_MATHS static PRIMER_DEVICE

// The body of a function that gives its parameters a, b and c to an instruction. `out` and `in`
// are the letters for the registers' types.
// clang-format off
#define PRIMER_PTX1(T, out, opcode, in) T r; asm(opcode " %0, %1;" : "=" out(r) : in(a)); return r
#define PRIMER_PTX2(T, out, opcode, in) T r; asm(opcode " %0, %1, %2;" : "=" out(r) : in(a), in(b)); return r
#define PRIMER_PTX3(T, out, opcode, in) T r; asm(opcode " %0, %1, %2, %3;" : "=" out(r) : in(a), in(b), in(c)); return r

#ifdef __CUDA_FTZ
#define PRIMER_FTZ ".ftz"
#else
#define PRIMER_FTZ ""
#endif

// The fast, approximate functions
namespace primer {
namespace emulator {
PRIMER_MATHS float roughExp2(float a) { PRIMER_PTX1(float, "f", "ex2.approx" PRIMER_FTZ ".f32", "f"); }
}  // namespace emulator
}  // namespace primer
PRIMER_MATHS float __log2f(float a) { PRIMER_PTX1(float, "f", "lg2.approx" PRIMER_FTZ ".f32", "f"); }
PRIMER_MATHS float __sinf(float a) { PRIMER_PTX1(float, "f", "sin.approx" PRIMER_FTZ ".f32", "f"); }
PRIMER_MATHS float __cosf(float a) { PRIMER_PTX1(float, "f", "cos.approx" PRIMER_FTZ ".f32", "f"); }
PRIMER_MATHS float __tanhf(float a) { PRIMER_PTX1(float, "f", "tanh.approx.f32", "f"); }
PRIMER_MATHS float __fdividef(float a, float b) { PRIMER_PTX2(float, "f", "div.approx" PRIMER_FTZ ".f32", "f"); }
PRIMER_MATHS float __expf(float a) { return primer::emulator::roughExp2(a * 1.44269504F); }
PRIMER_MATHS float __exp10f(float a) { return primer::emulator::roughExp2(a * 3.32192809F); }
PRIMER_MATHS float __powf(float a, float b) { return primer::emulator::roughExp2(b * __log2f(a)); }
PRIMER_MATHS float __logf(float a) { return __log2f(a) * 0.693147181F; }
PRIMER_MATHS float __log10f(float a) { return __log2f(a) * 0.301029996F; }
PRIMER_MATHS float __tanf(float a) { return __fdividef(__sinf(a), __cosf(a)); }
PRIMER_MATHS void __sincosf(float a, float* sine, float* cosine) { *sine = __sinf(a); *cosine = __cosf(a); }
PRIMER_MATHS float __saturatef(float a) { PRIMER_PTX1(float, "f", "cvt" PRIMER_FTZ ".sat.f32.f32", "f"); }

// Arithmetic and conversions in each rounding mode. The compiler never fuses these.
#define PRIMER_ARITHMETIC(T, letter, prefix, fused, suffix, modifiers)                                \
    PRIMER_MATHS T prefix##add##suffix(T a, T b) { PRIMER_PTX2(T, letter, "add" modifiers, letter); } \
    PRIMER_MATHS T prefix##sub##suffix(T a, T b) { PRIMER_PTX2(T, letter, "sub" modifiers, letter); } \
    PRIMER_MATHS T prefix##mul##suffix(T a, T b) { PRIMER_PTX2(T, letter, "mul" modifiers, letter); } \
    PRIMER_MATHS T prefix##div##suffix(T a, T b) { PRIMER_PTX2(T, letter, "div" modifiers, letter); } \
    PRIMER_MATHS T prefix##rcp##suffix(T a) { PRIMER_PTX1(T, letter, "rcp" modifiers, letter); }      \
    PRIMER_MATHS T prefix##sqrt##suffix(T a) { PRIMER_PTX1(T, letter, "sqrt" modifiers, letter); }    \
    PRIMER_MATHS T fused##suffix(T a, T b, T c) { PRIMER_PTX3(T, letter, "fma" modifiers, letter); }
#define PRIMER_CONVERSIONS(T, name, letter, type, suffix, mode)                                                       \
    PRIMER_MATHS T __float2##name##suffix(float a) { PRIMER_PTX1(T, letter, "cvt" mode "i" PRIMER_FTZ type ".f32", "f"); } \
    PRIMER_MATHS T __double2##name##suffix(double a) { PRIMER_PTX1(T, letter, "cvt" mode "i" type ".f64", "d"); }     \
    PRIMER_MATHS float __##name##2float##suffix(T a) { PRIMER_PTX1(float, "f", "cvt" mode ".f32" type, letter); }     \
    PRIMER_MATHS double __##name##2double##suffix(T a) { PRIMER_PTX1(double, "d", "cvt" mode ".f64" type, letter); }
#define PRIMER_ROUNDED(suffix, mode)                                               \
    PRIMER_ARITHMETIC(float, "f", __f, __fmaf, suffix, mode PRIMER_FTZ ".f32")     \
    PRIMER_ARITHMETIC(double, "d", __d, __fma, suffix, mode ".f64")                \
    PRIMER_CONVERSIONS(int, int, "r", ".s32", suffix, mode)                        \
    PRIMER_CONVERSIONS(unsigned, uint, "r", ".u32", suffix, mode)                  \
    PRIMER_CONVERSIONS(long long, ll, "l", ".s64", suffix, mode)                   \
    PRIMER_CONVERSIONS(unsigned long long, ull, "l", ".u64", suffix, mode)         \
    PRIMER_MATHS float __fmaf_ieee##suffix(float a, float b, float c) { PRIMER_PTX3(float, "f", "fma" mode ".f32", "f"); } \
    PRIMER_MATHS float __double2float##suffix(double a) { PRIMER_PTX1(float, "f", "cvt" mode PRIMER_FTZ ".f32.f64", "d"); }
PRIMER_ROUNDED(_rn, ".rn") PRIMER_ROUNDED(_rz, ".rz") PRIMER_ROUNDED(_rd, ".rm") PRIMER_ROUNDED(_ru, ".rp")
PRIMER_MATHS float __frsqrt_rn(float a) { return float(__drcp_rn(__dsqrt_rn(a))); }

// The same bits as another type
PRIMER_MATHS int __float_as_int(float a) { return __builtin_bit_cast(int, a); }
PRIMER_MATHS unsigned __float_as_uint(float a) { return __builtin_bit_cast(unsigned, a); }
PRIMER_MATHS float __int_as_float(int a) { return __builtin_bit_cast(float, a); }
PRIMER_MATHS float __uint_as_float(unsigned a) { return __builtin_bit_cast(float, a); }
PRIMER_MATHS long long __double_as_longlong(double a) { return __builtin_bit_cast(long long, a); }
PRIMER_MATHS double __longlong_as_double(long long a) { return __builtin_bit_cast(double, a); }
PRIMER_MATHS int __double2hiint(double a) { return int(__double_as_longlong(a) >> 32); }
PRIMER_MATHS int __double2loint(double a) { return int(__double_as_longlong(a)); }
PRIMER_MATHS double __hiloint2double(int high, int low) { return __builtin_bit_cast(double, (unsigned long long)high << 32 | unsigned(low)); }
PRIMER_MATHS int __isnanf(float a) { return __builtin_isnan(a); }
PRIMER_MATHS int __isnan(double a) { return __builtin_isnan(a); }
PRIMER_MATHS int __isinff(float a) { return __builtin_isinf(a); }
PRIMER_MATHS int __isinf(double a) { return __builtin_isinf(a); }
PRIMER_MATHS int __finitef(float a) { return __builtin_isfinite(a); }
PRIMER_MATHS int __finite(double a) { return __builtin_isfinite(a); }

// Integers and bits
PRIMER_MATHS int __popc(unsigned a) { return __builtin_popcount(a); }
PRIMER_MATHS int __popcll(unsigned long long a) { return __builtin_popcountll(a); }
PRIMER_MATHS int __clz(int a) { PRIMER_PTX1(int, "r", "clz.b32", "r"); }
PRIMER_MATHS int __clzll(long long a) { PRIMER_PTX1(int, "r", "clz.b64", "l"); }
PRIMER_MATHS int __ffs(int a) { return 32 - __clz(a & -unsigned(a)); }
PRIMER_MATHS int __ffsll(long long a) { return 64 - __clzll(a & -(unsigned long long)a); }
PRIMER_MATHS unsigned __brev(unsigned a) { return __builtin_bitreverse32(a); }
PRIMER_MATHS unsigned long long __brevll(unsigned long long a) { return __builtin_bitreverse64(a); }
PRIMER_MATHS int __hadd(int a, int b) { return int(((long long)a + b) >> 1); }
PRIMER_MATHS int __rhadd(int a, int b) { return int(((long long)a + b + 1) >> 1); }
PRIMER_MATHS unsigned __uhadd(unsigned a, unsigned b) { return unsigned(((long long)a + b) >> 1); }
PRIMER_MATHS unsigned __urhadd(unsigned a, unsigned b) { return unsigned(((long long)a + b + 1) >> 1); }
#define PRIMER_OF_TWO(T, letter, name, opcode) PRIMER_MATHS T name(T a, T b) { PRIMER_PTX2(T, letter, opcode, letter); }
#define PRIMER_OF_THREE(T, A, B, name, opcode) PRIMER_MATHS T name(A a, B b, T c) { PRIMER_PTX3(T, "r", opcode, "r"); }
PRIMER_OF_TWO(int, "r", __mul24, "mul24.lo.s32") PRIMER_OF_TWO(unsigned, "r", __umul24, "mul24.lo.u32")
PRIMER_OF_TWO(int, "r", __mulhi, "mul.hi.s32") PRIMER_OF_TWO(unsigned, "r", __umulhi, "mul.hi.u32")
PRIMER_OF_TWO(long long, "l", __mul64hi, "mul.hi.s64") PRIMER_OF_TWO(unsigned long long, "l", __umul64hi, "mul.hi.u64")
PRIMER_OF_THREE(unsigned, int, int, __sad, "sad.s32") PRIMER_OF_THREE(unsigned, unsigned, unsigned, __usad, "sad.u32")
PRIMER_OF_THREE(int, int, int, __dp4a, "dp4a.s32.s32") PRIMER_OF_THREE(unsigned, unsigned, unsigned, __dp4a, "dp4a.u32.u32")
PRIMER_OF_THREE(int, int, int, __dp2a_lo, "dp2a.lo.s32.s32") PRIMER_OF_THREE(unsigned, unsigned, unsigned, __dp2a_lo, "dp2a.lo.u32.u32")
PRIMER_OF_THREE(int, int, int, __dp2a_hi, "dp2a.hi.s32.s32") PRIMER_OF_THREE(unsigned, unsigned, unsigned, __dp2a_hi, "dp2a.hi.u32.u32")
#define PRIMER_OF_VECTORS(T, A, B, name) PRIMER_MATHS T name(A a, B b, T c) { return name(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), c); }
#define PRIMER_DOTS(T, Bytes, Halves) PRIMER_OF_VECTORS(T, Bytes, Bytes, __dp4a) PRIMER_OF_VECTORS(T, Halves, Bytes, __dp2a_lo) PRIMER_OF_VECTORS(T, Halves, Bytes, __dp2a_hi)
PRIMER_DOTS(int, char4, short2) PRIMER_DOTS(unsigned, uchar4, ushort2)
PRIMER_OF_THREE(unsigned, unsigned, unsigned, __funnelshift_l, "shf.l.wrap.b32") PRIMER_OF_THREE(unsigned, unsigned, unsigned, __funnelshift_lc, "shf.l.clamp.b32")
PRIMER_OF_THREE(unsigned, unsigned, unsigned, __funnelshift_r, "shf.r.wrap.b32") PRIMER_OF_THREE(unsigned, unsigned, unsigned, __funnelshift_rc, "shf.r.clamp.b32")
PRIMER_MATHS unsigned __fns(unsigned a, unsigned b, int c) { PRIMER_PTX3(unsigned, "r", "fns.b32", "r"); }
PRIMER_MATHS unsigned __byte_perm(unsigned a, unsigned b, unsigned c) { c &= 0x7777; PRIMER_PTX3(unsigned, "r", "prmt.b32", "r"); }
// clang-format on
