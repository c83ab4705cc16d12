#include "debugger/gpu_thread.hpp"

namespace primer::emulator {
namespace {

// Only the pages that are used take memory.
constexpr size_t kFiberStackBytes = 1 << 20;

// One fiber runs at a time, because blocks do when they are observed.
ucontext_t engineContext;
GpuThread* resumedThread = nullptr;
uint64_t resumedWith = 0;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

// A stand-in reads this when it begins.
const uint64_t* __primer_debug_variables = nullptr;

uint64_t __primer_debug_wait() {
    swapcontext(&resumedThread->fiber, &engineContext);
    return resumedWith;
}

// This is the name that ends a backtrace.
static void start_of_gpu_thread() {
#if defined(__x86_64__)
    asm volatile(".cfi_undefined rip");
#elif defined(__aarch64__)
    asm volatile(".cfi_undefined x30");
#endif
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    for (;; __primer_debug_wait()) reinterpret_cast<void (*)()>(resumedWith)();
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

GpuThread::GpuThread() : stack(new char[kFiberStackBytes]) {
    getcontext(&fiber);
    fiber.uc_stack.ss_sp = stack.get();
    fiber.uc_stack.ss_size = kFiberStackBytes;
    makecontext(&fiber, start_of_gpu_thread, 0);
}

void GpuThread::resume(uint64_t command) {
    resumedThread = this;
    resumedWith = command;
    __primer_debug_variables = calls.back().shown.data();
    swapcontext(&engineContext, &fiber);
}

}  // namespace primer::emulator
