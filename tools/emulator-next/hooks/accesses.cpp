// The functions that instrumented code calls before each load, store and basic block.
#include "hooks/watch.hpp"
#include "model/memory.hpp"

namespace primer::emulator {
namespace {

using Kind = Access::Kind;

__attribute__((noinline)) void watchPlain(const void* address, size_t bytes, size_t alignment,
                                          Kind kind, Site site, const void* frame) {
    observe({static_cast<const char*>(address), bytes, alignment, kind, Access::Manner::Plain,
             Atomic::Exchange, site, frame});
}

// Each step is a function of its own, so that the common ways out save no registers.
template <size_t bytes, Kind kind, bool isSplit = false>
__attribute__((noinline)) void watchInKernel(const void* address, Site site, const void* frame) {
    if (shortcuts.take<bytes, kind, isSplit>(site, address, running.thread)) return;
    if constexpr (isSplit) {
        watchPlain(address, bytes, bytes, kind, site, frame);
    } else {
        watchInKernel<bytes, kind, true>(address, site, frame);
    }
}

template <size_t bytes, Kind kind>
PRIMER_INLINE void watch(const void* address, Site site, const void* frame) {
    if (isPrivate(address)) return;
    if (inKernel()) {
        watchInKernel<bytes, kind>(address, site, frame);
    } else if (Memory::reserved.holds(address) || Memory::registered.holds(address) ||
               (kind == Kind::Read && shortcuts.mayBeUnwritten(address))) {
        watchPlain(address, bytes, bytes, kind, site, frame);
    }
}

void watchUnaligned(const void* address, size_t bytes, Kind kind, Site site, const void* frame) {
    if (!isPrivate(address)) watchPlain(address, bytes, 1, kind, site, frame);
}

void watchVolatile(const void* address, size_t bytes, Kind kind, Site site, const void* frame) {
    if (isPrivate(address)) return;
    if (inKernel() && Unwatched::depth == 0) {
        // Old code relies on a warp's lanes making each volatile access together.
        stepWithWarp();
        if (kind == Kind::Read) notePoll(address, bytes);
    }
    observe({static_cast<const char*>(address), bytes, bytes, kind, Access::Manner::Volatile,
             Atomic::Exchange, site, frame});
    if (kind == Kind::Write && !inKernel()) noteHostSignal();
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)
extern "C" {

// clang-format off
#define PRIMER_HOOKS(n, name, kind)                                                          \
    void __tsan_##name##n(void* at) { watch<n, kind>(at, PRIMER_WHERE); }                    \
    void __tsan_volatile_##name##n(void* at) { watchVolatile(at, n, kind, PRIMER_WHERE); }   \
    void __tsan_unaligned_##name##n(void* at) { watchUnaligned(at, n, kind, PRIMER_WHERE); } \
    void __tsan_unaligned_volatile_##name##n(void* at) { watchVolatile(at, n, kind, PRIMER_WHERE); }
#define PRIMER_HOOKS_FOR_SIZE(n) PRIMER_HOOKS(n, read, Kind::Read) PRIMER_HOOKS(n, write, Kind::Write)
PRIMER_HOOKS_FOR_SIZE(1)
PRIMER_HOOKS_FOR_SIZE(2)
PRIMER_HOOKS_FOR_SIZE(4)
PRIMER_HOOKS_FOR_SIZE(8)
PRIMER_HOOKS_FOR_SIZE(16)

void __tsan_read_range(void* at, size_t bytes) { watchBulk(at, bytes, pieceOf(bytes), Kind::Read, PRIMER_WHERE); }
void __tsan_write_range(void* at, size_t bytes) { watchBulk(at, bytes, pieceOf(bytes), Kind::Write, PRIMER_WHERE); }
void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit() {}
// clang-format on

void __tsan_vptr_update(void** at, void* /*table*/) {
    watch<sizeof(void*), Kind::Write>(static_cast<void*>(at), PRIMER_WHERE);
}

// clang does not report the read of the virtual table that follows.
void __tsan_vptr_read(void** at) {
    watch<sizeof(void*), Kind::Read>(static_cast<void*>(at), PRIMER_WHERE);
    if (inKernel()) watch<sizeof(void*), Kind::Read>(*at, PRIMER_WHERE);
}

void __sanitizer_cov_trace_pc() {
    if (inKernel() && Unwatched::depth == 0)
        notify(&ThreadObserver::enteredBasicBlock, PRIMER_WHERE);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-identifier-naming)

}  // namespace primer::emulator
