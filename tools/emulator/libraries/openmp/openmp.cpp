// clang turns the OpenMP pragmas of a .cu file into calls of LLVM's runtime, but a project links
// GCC's, libgomp. These functions pass the first kind of call on to the second.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdarg>
#include <cstdint>
#include <cstdlib>
#include <utility>
#include <vector>

#include "model/fault.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier,
// readability-identifier-naming)
using Index = unsigned long long;
extern "C" {
int omp_get_thread_num();
int omp_get_num_threads();
void GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned flags);
void GOMP_parallel_start(void (*body)(void*), void* data, unsigned threads);
void GOMP_parallel_end();
void GOMP_barrier();
void GOMP_critical_name_start(void** lock);
void GOMP_critical_name_end(void** lock);
bool GOMP_single_start();
void GOMP_ordered_start();
void GOMP_ordered_end();
bool GOMP_loop_ull_dynamic_start(bool up, Index, Index, Index step, Index chunk, Index*, Index*);
bool GOMP_loop_ull_dynamic_next(Index* first, Index* end);
bool GOMP_loop_ull_ordered_dynamic_start(bool up, Index, Index, Index step, Index chunk, Index*,
                                         Index*);
bool GOMP_loop_ull_ordered_dynamic_next(Index* first, Index* end);
void GOMP_loop_end_nowait();
}

namespace {

// Each variable that a parallel region uses is an argument. Spare ones do no harm.
constexpr size_t kMostVariables = 64;

struct ParallelRegion {
    void (*body)();
    std::array<void*, kMostVariables> variables;
};

template <size_t>
using Variable = void*;

template <size_t... kEach>
void runRegion(const ParallelRegion& region, std::index_sequence<kEach...> /*each*/) {
    int thread = omp_get_thread_num();
    using Body = void (*)(int*, int*, Variable<kEach>...);
    reinterpret_cast<Body>(region.body)(&thread, &thread, region.variables[kEach]...);
}

// clang counts every loop from 0 in steps of 1, and its bounds are inclusive.
template <typename T>
void shareStatically(int schedule, int* isLast, T* first, T* last, T* stride, T chunk) {
    constexpr int kEqualShares = 34;
    const auto threads = static_cast<T>(omp_get_num_threads());
    const auto thread = static_cast<T>(omp_get_thread_num());
    const T count = *last + 1;
    if ((schedule & 0xff) == kEqualShares) {
        const T size = count / threads + (thread < count % threads ? 1 : 0);
        *first = thread * (count / threads) + std::min<T>(thread, count % threads);
        *last = *first + size - 1;
        *stride = count;
        *isLast = size > 0 && *last == count - 1;
    } else {
        *first = thread * chunk;
        *last = *first + chunk - 1;
        *stride = threads * chunk;
        *isLast = thread == (count - 1) / chunk % threads;
    }
}

struct DynamicLoop {
    Index count;
    bool isOrdered;
    bool isFresh = true;  // starting it has fetched a chunk already
    bool hasChunk = false;
    Index first = 0;
    Index end = 0;
};

thread_local unsigned requestedThreads = 0;
thread_local std::vector<DynamicLoop> dynamicLoops;  // they may nest

void startDynamicLoop(int schedule, Index count, Index chunk) {
    constexpr int kFirstOrdered = 64;
    DynamicLoop loop{count, (schedule & 0xff) >= kFirstOrdered};
    loop.hasChunk =
        (loop.isOrdered ? GOMP_loop_ull_ordered_dynamic_start : GOMP_loop_ull_dynamic_start)(
            true, 0, count, 1, chunk, &loop.first, &loop.end);
    dynamicLoops.push_back(loop);
}

template <typename T>
int takeChunk(int* isLast, T* first, T* last) {
    DynamicLoop& loop = dynamicLoops.back();
    const auto next =
        loop.isOrdered ? GOMP_loop_ull_ordered_dynamic_next : GOMP_loop_ull_dynamic_next;
    if (!std::exchange(loop.isFresh, false)) loop.hasChunk = next(&loop.first, &loop.end);
    if (!loop.hasChunk) {
        dynamicLoops.pop_back();
        GOMP_loop_end_nowait();
        return 0;
    }
    *isLast = loop.end == loop.count;
    *first = static_cast<T>(loop.first);
    *last = static_cast<T>(loop.end - 1);
    return 1;
}

struct Task {
    void* sharedVariables;
    int (*body)(int, Task*);
};

}  // namespace

// The first two parameters of most are a place in the source and a thread's number.
extern "C" {

void __kmpc_fork_call(void*, int count, void (*body)(), ...) {
    if (static_cast<size_t>(count) > kMostVariables)
        primer::emulator::stop("an OpenMP region of a .cu file may use at most 64 variables");
    ParallelRegion region{body, {}};
    va_list variables;
    va_start(variables, body);
    std::generate_n(region.variables.begin(), count, [&] { return va_arg(variables, void*); });
    va_end(variables);
    const auto run = [](void* data) {
        runRegion(*static_cast<ParallelRegion*>(data), std::make_index_sequence<kMostVariables>());
    };
    GOMP_parallel(run, &region, std::exchange(requestedThreads, 0), 0);
}

// clang-format off
int __kmpc_global_thread_num() { return 0; }
void __kmpc_push_num_threads(void*, int, unsigned threads) { requestedThreads = threads; }
void __kmpc_push_proc_bind() {}
void __kmpc_serialized_parallel() { requestedThreads = 0; GOMP_parallel_start(nullptr, nullptr, 1); }
void __kmpc_end_serialized_parallel() { GOMP_parallel_end(); }

void __kmpc_barrier() { GOMP_barrier(); }
void __kmpc_flush() { std::atomic_thread_fence(std::memory_order_seq_cst); }
void __kmpc_critical(void*, int, void** lock) { GOMP_critical_name_start(lock); }
void __kmpc_end_critical(void*, int, void** lock) { GOMP_critical_name_end(lock); }
int __kmpc_master() { return omp_get_thread_num() == 0; }
void __kmpc_end_master() {}
int __kmpc_single() { return GOMP_single_start(); }
void __kmpc_end_single() {}
void __kmpc_ordered() { GOMP_ordered_start(); }
void __kmpc_end_ordered() { GOMP_ordered_end(); }

// The answer 1 tells each thread to add its own part to the total.
int __kmpc_reduce_nowait(void*, int, int, size_t, void*, void*, void** lock) { GOMP_critical_name_start(lock); return 1; }
void __kmpc_end_reduce_nowait(void*, int, void** lock) { GOMP_critical_name_end(lock); }
int __kmpc_reduce(void*, int, int, size_t, void*, void*, void** lock) { GOMP_critical_name_start(lock); return 1; }
void __kmpc_end_reduce(void*, int, void** lock) { GOMP_critical_name_end(lock); GOMP_barrier(); }

#define LOOPS_OVER(suffix, T)                                                                      \
    void __kmpc_for_static_init_##suffix(void*, int, int schedule, int* isLast, T* first, T* last, \
                                         T* stride, T, T chunk) {                                  \
        shareStatically(schedule, isLast, first, last, stride, chunk);                             \
    }                                                                                              \
    void __kmpc_dispatch_init_##suffix(void*, int, int schedule, T, T last, T, T chunk) {          \
        startDynamicLoop(schedule, static_cast<Index>(last) + 1, static_cast<Index>(chunk));       \
    }                                                                                              \
    int __kmpc_dispatch_next_##suffix(void*, int, int* isLast, T* first, T* last) {                \
        return takeChunk(isLast, first, last);                                                     \
    }                                                                                              \
    void __kmpc_dispatch_fini_##suffix() {}
LOOPS_OVER(4, int32_t) LOOPS_OVER(4u, uint32_t) LOOPS_OVER(8, int64_t) LOOPS_OVER(8u, uint64_t)
#undef LOOPS_OVER
void __kmpc_for_static_fini() {}
void __kmpc_dispatch_deinit() {}

// A task runs at once, as OpenMP allows, so there is never one to wait for.
int __kmpc_omp_task(void*, int thread, Task* task) { task->body(thread, task); std::free(task); return 0; }
int __kmpc_omp_taskwait() { return 0; }
void __kmpc_taskgroup() {}
void __kmpc_end_taskgroup() {}
// clang-format on

Task* __kmpc_omp_task_alloc(void*, int, int, size_t bytes, size_t sharedBytes,
                            int (*body)(int, Task*)) {
    auto* task = static_cast<Task*>(std::calloc(1, bytes + sharedBytes));
    *task = {reinterpret_cast<char*>(task) + bytes, body};
    return task;
}

}  // extern "C"
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier,
// readability-identifier-naming)
