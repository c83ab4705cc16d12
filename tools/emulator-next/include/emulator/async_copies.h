// cp.async: copies from global to shared memory that a thread starts, and waits for later.
#pragma once

#include <stddef.h>

namespace primer {
namespace emulator {

// Writes 4, 8 or 16 bytes: `sourceBytes` from the source, and then zeros.
void startAsyncCopy(void* to, const void* from, size_t bytes, size_t sourceBytes);
void commitAsyncCopies();

// Until no more than the thread's newest `groups` are unfinished.
void waitForAsyncCopies(size_t groups);

}  // namespace emulator
}  // namespace primer
