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
#define PRIMER_GROUPS(instruction, ...) \
    asm volatile("cp.async." instruction ::__VA_ARGS__ : "memory")
#else
#define PRIMER_COPY(cache, size, Word)                                   \
    if (bytes == size && zeros == 0)                                     \
        *static_cast<Word*>(shared) = *static_cast<const Word*>(global); \
    if (bytes == size && zeros != 0) memcpy(memset(shared, 0, size), global, size - zeros)
#define PRIMER_GROUPS(...) (void)0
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
    PRIMER_GROUPS("commit_group;", );
}

// CUDA leaves at most 8 groups unfinished. Unlike a GPU, the engine can read a register here.
PRIMER_DEVICE void __pipeline_wait_prior(size_t groups) {
    groups = groups < 8 ? groups : 8;
    PRIMER_GROUPS("wait_group %0;", "r"(unsigned(groups)));
}
#endif
