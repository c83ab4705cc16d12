// Stands in for the CUDA Toolkit's header of the same name.
#pragma once

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

namespace cooperative_groups {

// Only aligned words on their way from global to shared memory can be copied in the background.
template <typename Group>
PRIMER_DEVICE void memcpy_async(const Group& group, void* to, const void* from, size_t bytes) {
    const bool isAsync =
        __isShared(to) && !__isShared(from) && (size_t(to) | size_t(from) | bytes) % 4 == 0;
    const size_t piece = isAsync ? 4 : 1;
    for (size_t at = group.thread_rank() * piece; at < bytes; at += group.size() * piece) {
        char* target = static_cast<char*>(to) + at;
        const char* source = static_cast<const char*>(from) + at;
        if (isAsync) {
            __pipeline_memcpy_async(target, source, piece);
        } else {
            *target = *source;
        }
    }
    __pipeline_commit();
}

template <typename Group, typename T>
PRIMER_DEVICE void memcpy_async(const Group& group, T* to, size_t toCount, const T* from,
                                size_t fromCount) {
    memcpy_async(group, to, from, sizeof(T) * (toCount < fromCount ? toCount : fromCount));
}

template <unsigned unfinished, typename Group>
PRIMER_DEVICE void wait_prior(const Group& group) {
    __pipeline_wait_prior(unfinished);
    group.sync();
}

template <typename Group>
PRIMER_DEVICE void wait(const Group& group) {
    wait_prior<0>(group);
}

}  // namespace cooperative_groups
