// The built-in variables, barriers, and what the rewriter turns CUDA's own syntax into.
#pragma once

#include "api_types.h"
#include "vector_types.h"

// The checker lets a kernel read thread-local data, and no other host data.
extern __thread uint3 threadIdx;
extern __thread uint3 blockIdx;
extern __thread dim3 blockDim;
extern __thread dim3 gridDim;
constexpr int warpSize = 32;  // NOLINT(readability-identifier-naming)

// For our own reads and writes, which are not the program's.
#define PRIMER_UNWATCHED __attribute__((no_sanitize_thread))

namespace primer {
namespace emulator {

constexpr size_t kMaxStaticSharedBytes = 48 << 10;
constexpr size_t kMaxConstantBytes = 64 << 10;

// kernel<<<grid, block>>>(arguments) becomes (Launch(grid, block), kernel(arguments)).
class Launch {
public:
    Launch(dim3 gridShape, dim3 blockShape, size_t dynamicSharedBytes = 0,
           cudaStream_t inStream = nullptr);
    ~Launch();
    Launch(const Launch&) = delete;
    Launch& operator=(const Launch&) = delete;

    dim3 grid;
    dim3 block;
    size_t sharedBytes;
    cudaStream_t stream;
    const void* site;

private:
    Launch* outer_;  // working out the arguments may launch other kernels
};

struct Kernel {
    const char* name;
    int maxThreads;
    void (*runThread)(const void* body);
    const void* body;
    size_t bodyBytes;
};

void runGrid(const Kernel& kernel);

// The copy gives each thread parameters of its own, which it may change.
template <typename Body>
PRIMER_UNWATCHED void runThread(const void* body) {
    Body copy = *static_cast<const Body*>(body);
    copy();
}

// A kernel's { body } becomes { runKernel(name, bound, [=]() mutable { body }); }. The call is
// left alone, so overloads, templates and default arguments work as they do under nvcc.
template <typename Body>
void runKernel(const char* name, int maxThreads, const Body& body) {
    runGrid({name, maxThreads, runThread<Body>, __builtin_addressof(body), sizeof(Body)});
}

constexpr int launchBounds(int maxThreads = 1024, int /*minBlocks*/ = 0) {
    return maxThreads;
}

// Set at a kernel's closing brace, which tells skipping a barrier from returning early.
extern __thread bool reachedEnd;

// Each variable lives apart from the others, so that an overflow cannot hide in a neighbour.
enum class Space { Device, Managed, Pinned, Constant, Shared };
void* sharedVariable(const char* name, size_t bytes);
void* dynamicSharedMemory();
void* placeVariable(const char* name, Space space, const volatile void* initial, size_t bytes);

template <Space space, typename T>
T& deviceVariable(const char* name, T& initial) {
    static_assert(space != Space::Constant || sizeof(T) <= kMaxConstantBytes,
                  "a GPU has 64 KiB of constant memory");
    return *static_cast<T*>(placeVariable(name, space, __builtin_addressof(initial), sizeof(T)));
}

// What these names mean in device code. Called on the host, they are the usual ones.
namespace device {
int printf(const char* format, ...) __attribute__((format(printf, 1, 2)));
void* malloc(size_t bytes);
void free(void* pointer);
[[noreturn]] void assertFailed(const char* test, const char* file, unsigned line,
                               const char* function);
}  // namespace device

int barrier(bool vote);  // returns how many threads voted yes
void fence();
[[noreturn]] void trap();
long long clockTicks();

// Any file compiled with --check or --profile turns that tool on, so linking needs no flag.
bool enableChecker();
bool enableCounters();
#ifdef PRIMER_EMULATOR_CHECK
static const bool kCheckerEnabled = enableChecker();
#endif
#ifdef PRIMER_EMULATOR_PROFILE
static const bool kCountersEnabled = enableCounters();
#endif

}  // namespace emulator
}  // namespace primer

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
// clang-format off
PRIMER_INLINE void __syncthreads() { primer::emulator::barrier(false); }
PRIMER_INLINE int __syncthreads_count(int vote) { return primer::emulator::barrier(vote); }
PRIMER_INLINE int __syncthreads_or(int vote) { return primer::emulator::barrier(vote) > 0; }
PRIMER_INLINE int __syncthreads_and(int vote) { return primer::emulator::barrier(!vote) == 0; }
inline void __threadfence() { primer::emulator::fence(); }
inline void __threadfence_block() { primer::emulator::fence(); }
inline void __threadfence_system() { primer::emulator::fence(); }
inline void __trap() { primer::emulator::trap(); }
inline void __nanosleep(unsigned) {}
inline long long clock64() { return primer::emulator::clockTicks(); }
// clang-format on
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
