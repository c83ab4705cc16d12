// Stands in for the CUDA Toolkit's header of the same name: wrappers of cp.async.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

// Before compute capability 8.0 there is no cp.async, and the copy is an ordinary one.
#if __CUDA_ARCH__ >= 800
#define PRIMER_COPY(cache, size, Word)                                      \
    if (bytes == size)                                                      \
    asm volatile("cp.async." cache ".shared.global [%0], [%1], " #size      \
                 ", %2;" ::"r"(unsigned(__cvta_generic_to_shared(shared))), \
                 "l"(global), "r"(unsigned(bytes - zeros))                  \
                 : "memory")
#define PRIMER_GROUPS(instruction) asm volatile("cp.async." instruction ";" ::: "memory")
#else
#define PRIMER_COPY(cache, size, Word)                                   \
    if (bytes == size && zeros == 0)                                     \
        *static_cast<Word*>(shared) = *static_cast<const Word*>(global); \
    if (bytes == size && zeros != 0) memcpy(memset(shared, 0, size), global, size - zeros)
#define PRIMER_GROUPS(instruction) (void)0
#endif

#ifdef __CUDACC__
PRIMER_DEVICE void __pipeline_memcpy_async(void* shared, const void* global, size_t bytes,
                                           size_t zeros = 0) {
    assert(bytes == 4 || bytes == 8 || bytes == 16);
    PRIMER_COPY("ca", 4, int);
    PRIMER_COPY("ca", 8, int2);
    PRIMER_COPY("cg", 16, int4);
}

PRIMER_DEVICE void __pipeline_commit() {
    PRIMER_GROUPS("commit_group");
}

// The instruction takes a constant, and CUDA leaves at most 8 groups unfinished.
PRIMER_DEVICE void __pipeline_wait_prior(size_t groups) {
    // clang-format off
    switch (groups) {
        case 0: PRIMER_GROUPS("wait_group 0"); break;
        case 1: PRIMER_GROUPS("wait_group 1"); break;
        case 2: PRIMER_GROUPS("wait_group 2"); break;
        case 3: PRIMER_GROUPS("wait_group 3"); break;
        case 4: PRIMER_GROUPS("wait_group 4"); break;
        case 5: PRIMER_GROUPS("wait_group 5"); break;
        case 6: PRIMER_GROUPS("wait_group 6"); break;
        case 7: PRIMER_GROUPS("wait_group 7"); break;
        default: PRIMER_GROUPS("wait_group 8");
    }
    // clang-format on
}
#endif
