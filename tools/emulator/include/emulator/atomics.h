// Atomic operations. Each is one PTX instruction, which orders nothing around it.
#pragma once

#include "kernel.h"

// They are templates so that a program may define its own overloads, as textbooks do for double.
// clang-format off
#define PRIMER_UPDATE(name, scope, operation, T, letter, operand)                           \
    template <typename = void>                                                              \
    PRIMER_DEVICE T name(T* address, T value) {                                             \
        T old;                                                                              \
        asm volatile("atom" scope "." operation " %0, [%1], %2;"                            \
                     : "=" letter(old) : "l"(address), letter(operand) : "memory");         \
        return old;                                                                         \
    }
#define PRIMER_SWAP(name, scope, type, T, letter)                                           \
    template <typename = void>                                                              \
    PRIMER_DEVICE T name(T* address, T expected, T desired) {                               \
        T old;                                                                              \
        asm volatile("atom" scope ".cas." type " %0, [%1], %2, %3;"                         \
                     : "=" letter(old) : "l"(address), letter(expected), letter(desired) : "memory"); \
        return old;                                                                         \
    }
#define PRIMER_SCOPES(Form, name, ...) \
    Form(name, "", __VA_ARGS__) Form(name##_block, ".cta", __VA_ARGS__) Form(name##_system, ".sys", __VA_ARGS__)
#define PRIMER_ATOMIC(name, operation, T, letter) PRIMER_SCOPES(PRIMER_UPDATE, name, operation, T, letter, value)
#define PRIMER_INTEGERS(name, forSigned, forUnsigned)                                       \
    PRIMER_ATOMIC(name, forSigned "32", int, "r") PRIMER_ATOMIC(name, forUnsigned "32", unsigned, "r") \
    PRIMER_ATOMIC(name, forUnsigned "64", unsigned long long, "l")

PRIMER_INTEGERS(atomicAdd, "add.s", "add.u")
PRIMER_ATOMIC(atomicAdd, "add.f32", float, "f")
PRIMER_ATOMIC(atomicAdd, "add.f64", double, "d")
PRIMER_SCOPES(PRIMER_UPDATE, atomicSub, "add.s32", int, "r", 0U - unsigned(value))
PRIMER_SCOPES(PRIMER_UPDATE, atomicSub, "add.u32", unsigned, "r", 0U - value)
PRIMER_ATOMIC(atomicInc, "inc.u32", unsigned, "r")
PRIMER_ATOMIC(atomicDec, "dec.u32", unsigned, "r")
PRIMER_INTEGERS(atomicMin, "min.s", "min.u") PRIMER_ATOMIC(atomicMin, "min.s64", long long, "l")
PRIMER_INTEGERS(atomicMax, "max.s", "max.u") PRIMER_ATOMIC(atomicMax, "max.s64", long long, "l")
PRIMER_INTEGERS(atomicAnd, "and.b", "and.b") PRIMER_ATOMIC(atomicAnd, "and.b64", long long, "l")
PRIMER_INTEGERS(atomicOr, "or.b", "or.b") PRIMER_ATOMIC(atomicOr, "or.b64", long long, "l")
PRIMER_INTEGERS(atomicXor, "xor.b", "xor.b") PRIMER_ATOMIC(atomicXor, "xor.b64", long long, "l")
PRIMER_INTEGERS(atomicExch, "exch.b", "exch.b") PRIMER_ATOMIC(atomicExch, "exch.b32", float, "f")
PRIMER_SCOPES(PRIMER_SWAP, atomicCAS, "b32", int, "r")
PRIMER_SCOPES(PRIMER_SWAP, atomicCAS, "b32", unsigned, "r")
PRIMER_SCOPES(PRIMER_SWAP, atomicCAS, "b64", unsigned long long, "l")
PRIMER_SWAP(atomicCAS, "", "b16", unsigned short, "h")

// From sm_90 on. Each element is added atomically, and the whole vector is not.
#define PRIMER_VECTOR(name, scope, T, ...)                                                         \
    template <typename = void> PRIMER_DEVICE T name(T* p, T v) {                                   \
        if (!__isGlobal(p) || size_t(p) % sizeof(T) != 0)                                          \
            __assert_fail("the " #T " is aligned, and in global memory", __FILE__, __LINE__, #name); \
        const auto add = [](float& to, float value) { return name(&to, value); };                  \
        return {__VA_ARGS__};                                                                      \
    }
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
PRIMER_SCOPES(PRIMER_VECTOR, atomicAdd, float2, add(p->x, v.x), add(p->y, v.y))
PRIMER_SCOPES(PRIMER_VECTOR, atomicAdd, float4, add(p->x, v.x), add(p->y, v.y), add(p->z, v.z), add(p->w, v.w))
#endif
    // clang-format on
