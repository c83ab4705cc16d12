// Stands in for the CUDA Toolkit's header of the same name.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

#include "emulator/async_copies.h"

PRIMER_INLINE void __pipeline_memcpy_async(void* shared, const void* global, size_t bytes,
                                           size_t zeros = 0) {
    primer::emulator::startAsyncCopy(shared, global, bytes, bytes - zeros);
}
PRIMER_INLINE void __pipeline_commit() {
    primer::emulator::commitAsyncCopies();
}
PRIMER_INLINE void __pipeline_wait_prior(size_t groups) {
    primer::emulator::waitForAsyncCopies(groups);
}
