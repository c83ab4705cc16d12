// A copy is made at once, which is one thing that a GPU may do. The checker then hides its result
// until the thread has waited.
#include "libraries/async_copies.hpp"

#include <cstring>

#include "scheduler/scheduler.hpp"

namespace primer::emulator {

void copyAsync(void* to, const void* from, size_t bytes, size_t sourceBytes, const Origin& origin) {
    requireKernel(origin);
    if ((bytes != 4 && bytes != 8 && bytes != 16) || sourceBytes > bytes ||
        (sourceBytes > 0 && isInSharedMemory(from))) {
        refuse(origin, "invalid asynchronous copy",
               std::string(origin.function) + " is asked to read " + std::to_string(sourceBytes) +
                   " bytes and to write " + std::to_string(bytes) + ".",
               "copy 4, 8 or 16 bytes from global to shared memory. The destination comes first, "
               "and the source must not be longer than it.");
    }
    requireShared(to, origin);
    requireAligned(to, bytes, origin);
    if (sourceBytes > 0) {
        requireAligned(from, bytes, origin);
        watch(from, sourceBytes, Access::Kind::Read, origin, Access::Manner::Async);
    }
    watch(to, bytes, Access::Kind::Write, origin, Access::Manner::Async);
    std::memset(to, 0, bytes);
    if (sourceBytes > 0) std::memcpy(to, from, sourceBytes);
    notify(&ThreadObserver::asyncCopyStarted, static_cast<char*>(to), bytes, origin.site);
}

void startAsyncCopy(void* to, const void* from, size_t bytes, size_t sourceBytes) {
    copyAsync(to, from, bytes, sourceBytes, PRIMER_ORIGIN("__pipeline_memcpy_async"));
}

void commitAsyncCopies() {
    notify(&ThreadObserver::asyncCopiesCommitted);
}

void waitForAsyncCopies(size_t groups) {
    notify(&ThreadObserver::asyncCopiesAwaited, groups);
}

}  // namespace primer::emulator
