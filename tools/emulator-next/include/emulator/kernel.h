// What a running GPU thread can use: the built-in variables, barriers, fences and the C library.
#pragma once

#include "api_types.h"
#include "vector_types.h"

// The scheduler changes these between threads. No thread sees them change.
#ifdef __CUDACC__
#define PRIMER_BUILT_IN extern __thread const
#else
#define PRIMER_BUILT_IN extern __thread
#endif
PRIMER_BUILT_IN uint3 threadIdx;
PRIMER_BUILT_IN uint3 blockIdx;
PRIMER_BUILT_IN dim3 blockDim;
PRIMER_BUILT_IN dim3 gridDim;
#undef PRIMER_BUILT_IN
constexpr int warpSize = 32;  // NOLINT(readability-identifier-naming)

// For our own reads and writes, which are not the program's.
#define PRIMER_UNWATCHED __attribute__((no_sanitize_thread))

namespace primer {
namespace emulator {

// A thread that waits jumps straight into the next thread's code, which then stores where the
// first one paused. Going back through a scheduler's function would triple the cost of a barrier.
struct Handoff {
    void* paused;
    void* slot;
};
PRIMER_UNWATCHED inline void land(Handoff handoff) {
    *static_cast<void**>(handoff.slot) = handoff.paused;
}

Handoff arriveAtBarrier();
void voteAtBarrier(bool vote);
int votesAtLastBarrier();

PRIMER_INLINE int countAtBarrier(bool vote) {
    voteAtBarrier(vote);
    land(arriveAtBarrier());
    return votesAtLastBarrier();
}

enum class Scope { Block, Device };
void fence(Scope scope);

// PTX names a place in shared memory by its offset in the block's window.
size_t sharedOffsetOf(const volatile void* address);
void* sharedAt(size_t offset);
bool isInSharedMemory(const void* address);

[[noreturn]] void trap();
long long clockTicks();

// What these names mean in device code. Called on the host, they are the usual ones.
namespace device {
// Positions in the source: of a printf, and of the innermost loop or function around it.
struct PrintPlace {
    unsigned at;
    unsigned loopStart;
    unsigned loopEnd;
};

int printf(PrintPlace place, const char* format, ...) __attribute__((format(printf, 2, 3)));
void* malloc(size_t bytes);
void free(void* pointer);
void deleteObject(void* pointer, const void* site);  // from either side's new
[[noreturn]] void assertFailed(const char* test, const char* file, unsigned line,
                               const char* function);
}  // namespace device

struct DeviceHeap {};

}  // namespace emulator
}  // namespace primer

// clang-format off
PRIMER_INLINE void* operator new(size_t bytes, primer::emulator::DeviceHeap) noexcept { return primer::emulator::device::malloc(bytes); }
PRIMER_INLINE void* operator new[](size_t bytes, primer::emulator::DeviceHeap) noexcept { return primer::emulator::device::malloc(bytes); }
// clang-format on

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
// clang-format off
PRIMER_INLINE void __syncthreads() { primer::emulator::land(primer::emulator::arriveAtBarrier()); }
PRIMER_INLINE int __syncthreads_count(int vote) { return primer::emulator::countAtBarrier(vote); }
PRIMER_INLINE int __syncthreads_or(int vote) { return primer::emulator::countAtBarrier(vote) > 0; }
PRIMER_INLINE int __syncthreads_and(int vote) { return primer::emulator::countAtBarrier(!vote) == 0; }
inline void __threadfence() { primer::emulator::fence(primer::emulator::Scope::Device); }
inline void __threadfence_block() { primer::emulator::fence(primer::emulator::Scope::Block); }
inline void __threadfence_system() { primer::emulator::fence(primer::emulator::Scope::Device); }
inline size_t __cvta_generic_to_shared(const void* address) { return primer::emulator::sharedOffsetOf(address); }
inline void* __cvta_shared_to_generic(size_t offset) { return primer::emulator::sharedAt(offset); }
inline size_t __cvta_generic_to_global(const void* address) { return reinterpret_cast<size_t>(address); }
inline unsigned __isShared(const void* address) { return primer::emulator::isInSharedMemory(address); }
inline void __trap() { primer::emulator::trap(); }
inline void __nanosleep(unsigned) {}
inline long long clock64() { return primer::emulator::clockTicks(); }
// clang-format on
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
