// The parts of the C library that device code may call. The engine provides those with no body.
#pragma once

#include <stddef.h>

#include "qualifiers.h"

extern "C" {
__device__ int printf(const char* format, ...);  // clang turns it into vprintf
__device__ void* malloc(size_t bytes) noexcept __attribute__((malloc));
__device__ void free(void* pointer) noexcept;
__device__ __attribute__((noreturn)) void __assertfail(const char* test, const char* file,
                                                       unsigned line, const char* function,
                                                       size_t characterBytes) noexcept;
}

// What the C library's assert() calls.
static PRIMER_DEVICE __attribute__((noreturn)) void __assert_fail(const char* test,
                                                                  const char* file, unsigned line,
                                                                  const char* function) {
    __assertfail(test, file, line, function, 1);
}

static PRIMER_DEVICE void* memcpy(void* to, const void* from, size_t bytes) {
    return __builtin_memcpy(to, from, bytes);
}
static PRIMER_DEVICE void* memset(void* to, int value, size_t bytes) {
    return __builtin_memset(to, value, bytes);
}

static PRIMER_DEVICE long long clock64() {
    long long ticks;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(ticks)::"memory");
    return ticks;
}
static PRIMER_DEVICE long clock() {
    return clock64();
}
