// A worker is a fiber: a stack that can be paused. One worker runs thread after thread until a
// thread has to wait; that thread keeps it, and the next thread gets another. So a kernel that
// never waits needs one worker. Each warp runs as far as it can before the next one starts.
#include "scheduler/scheduler.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <boost/context/fiber.hpp>
#include <cstring>
#include <utility>

#include "emulator/warp.h"
#include "runtime/device.hpp"
#include "runtime/messages.hpp"
#include "runtime/observer.hpp"

__thread uint3 threadIdx;
__thread uint3 blockIdx;
__thread dim3 blockDim;
__thread dim3 gridDim;

namespace primer::emulator {

__thread bool reachedEnd;

namespace {

using boost::context::fiber;

constexpr int kStepsPerTurn = 256;  // before a warp that only spins gives way to the others
constexpr unsigned long long kPollsUntilHung = 20'000'000;

struct Worker {
    fiber context;
    char* stack = nullptr;
};

struct Thread {
    uint3 index;
    Worker* worker;    // while it waits
    const void* site;  // where
    unsigned mask;     // the lanes it waits for
    unsigned metLanes;
    unsigned long long offered;
    const void* polledAddress;
    unsigned long long polledValue;
};

// Each member is a set of lanes. A lane in none is running, has finished or has not started.
struct Warp {
    unsigned ready;
    unsigned stepping;
    unsigned converging;
    unsigned exchanging;
    unsigned atBarrier;
    std::array<unsigned long long, kLanes> delivered;

    unsigned waiting() const { return ready | stepping | converging | exchanging | atBarrier; }
};

class Scheduler {
public:
    void runBlock() {
        prepareThreads();
        notify(&Observer::blockBegan);
        const unsigned warps = (threadCount_ + kLanes - 1) / kLanes;
        const auto isStepping = [](const Warp& warp) { return warp.stepping != 0; };
        do {
            for (unsigned warp = 0; warp < warps; ++warp) runWarp(warp);
            if (waitingCount_ > 0 &&
                std::none_of(warps_.begin(), warps_.begin() + warps, isStepping))
                openBarrier(warps);
        } while (waitingCount_ > 0);
        notify(&Observer::blockEnded);
    }

    // The rest are called by the running thread.

    int barrier(bool vote, const void* site) {
        notify(&Observer::reachedBarrier, site);
        votes_ += vote ? 1 : 0;
        wait(&Warp::atBarrier, site);
        return lastVotes_;
    }

    void exchange(unsigned mask, unsigned long long value, Exchange& result, const void* site) {
        Thread& self = threads_[running.thread];
        const unsigned lane = running.thread % kLanes;
        self.mask = mask | 1U << lane;
        self.offered = value;
        wait(&Warp::exchanging, site);
        result.lanes = self.metLanes;
        result.self = static_cast<int>(lane);
        std::memcpy(result.values, warps_[running.thread / kLanes].delivered.data(),
                    sizeof(result.values));
        forEachLane(~self.metLanes, [&](unsigned absent) { result.values[absent] = 0; });
    }

    unsigned activeLanes(const void* site) {
        wait(&Warp::converging, site);
        return threads_[running.thread].metLanes;
    }

    void step() { wait(&Warp::stepping, nullptr); }

    void notePoll(const void* address, size_t bytes) {
        Thread& self = threads_[running.thread];
        const Region* region = memory().find(address);
        unsigned long long value = 0;
        if (region != nullptr && region->freedAt == nullptr && region->holds(address, bytes)) {
            std::memcpy(&value, address, std::min(bytes, sizeof(value)));
        }
        const bool unchanged = self.polledAddress == address && self.polledValue == value;
        self.polledAddress = address;
        self.polledValue = value;
        fruitlessPolls_ = unchanged ? fruitlessPolls_ + 1 : 0;
        if (fruitlessPolls_ > kPollsUntilHung) {
            reportFault(
                currentLine(nullptr), "endless wait",
                {"The thread keeps reading a value that no thread of its block changes.",
                 "The emulator runs blocks one after another, so none can wait for a later one."},
                "split the work into two launches. A GPU does not promise to run blocks together "
                "either.");
        }
        ++polls_;
        if (polls_ % (unchanged ? 16 : 4096) == 0) step();
    }

private:
    void prepareThreads() {
        nextToStart_ = 0;
        fruitlessPolls_ = 0;
        if (running.block > 0) return;
        threadCount_ = blockDim.x * blockDim.y * blockDim.z;
        for (unsigned i = 0; i < threadCount_; ++i) {
            threads_[i].index = {i % blockDim.x, i / blockDim.x % blockDim.y,
                                 i / blockDim.x / blockDim.y};
        }
    }

    void runWarp(unsigned number) {
        Warp& warp = warps_[number];
        while (nextToStart_ < std::min(threadCount_, (number + 1) * kLanes)) resume(idleWorker());
        for (int steps = 0; warp.waiting() != warp.atBarrier; steps += warp.stepping != 0 ? 1 : 0) {
            if (warp.ready == 0) releaseLanes(number);
            if (steps < kStepsPerTurn) warp.ready |= std::exchange(warp.stepping, 0);
            if (warp.ready == 0) return;
            forEachLane(warp.ready, [&](unsigned lane) {
                warp.ready &= ~(1U << lane);
                --waitingCount_;
                enter(number * kLanes + lane);
                resume(*threads_[running.thread].worker);
            });
        }
    }

    // Moves the lanes of `waiting` that are the `same` as `lane` to `ready`, if `needed` are among
    // them.
    template <typename Same>
    unsigned releaseGroup(unsigned number, unsigned& waiting, unsigned needed, Same same) {
        Thread* lanes = &threads_[number * kLanes];
        unsigned group = 0;
        forEachLane(waiting, [&](unsigned lane) { group |= same(lanes[lane]) ? 1U << lane : 0; });
        if ((needed & ~group) != 0) return 0;
        waiting &= ~group;
        warps_[number].ready |= group;
        forEachLane(group, [&](unsigned lane) { lanes[lane].metLanes = group; });
        return group;
    }

    void releaseLanes(unsigned number) {
        Warp& warp = warps_[number];
        const Thread* lanes = &threads_[number * kLanes];
        forEachLane(warp.exchanging, [&](unsigned first) {
            if ((warp.exchanging >> first & 1) == 0) return;
            const unsigned mask = lanes[first].mask;
            const unsigned group =
                releaseGroup(number, warp.exchanging, mask & warp.waiting(),
                             [&](const Thread& other) { return other.mask == mask; });
            forEachLane(group, [&](unsigned lane) { warp.delivered[lane] = lanes[lane].offered; });
            if (group != 0) notify(&Observer::lanesMet, number, group);
        });
        if (warp.ready != 0 || warp.converging == 0) return;
        // The earliest in the code go first, and may then catch up with the rest.
        const void* earliest = lanes[__builtin_ctz(warp.converging)].site;
        forEachLane(warp.converging,
                    [&](unsigned lane) { earliest = std::min(earliest, lanes[lane].site); });
        releaseGroup(number, warp.converging, 0,
                     [&](const Thread& other) { return other.site == earliest; });
    }

    void openBarrier(unsigned warps) {
        for (unsigned number = 0; number < warps; ++number) {
            Warp& warp = warps_[number];
            if (warp.exchanging != 0)
                reportStuckLane(number * kLanes + __builtin_ctz(warp.exchanging));
            warp.ready = std::exchange(warp.atBarrier, 0);
        }
        lastVotes_ = std::exchange(votes_, 0);
        fruitlessPolls_ = 0;
        notify(&Observer::barrierPassed);
    }

    [[noreturn]] void reportStuckLane(unsigned thread) {
        enter(thread);
        reportFault(
            lineOf(threads_[thread].site), "divergent barrier within a warp",
            {"The thread waits for every lane in its mask, and some of them are waiting somewhere "
             "else."},
            "move the call out of the branch, or name only the lanes that take it in the mask.");
    }

    void enter(unsigned thread) {
        running.thread = thread;
        threadIdx = threads_[thread].index;
    }

    void resume(Worker& worker) {
        currentWorker_ = &worker;
        running.stack = worker.stack;
        worker.context = std::move(worker.context).resume();
        running.stack = nullptr;
    }

    void wait(unsigned Warp::* reason, const void* site) {
        notify(&Observer::threadPaused, false);
        threads_[running.thread].worker = currentWorker_;
        threads_[running.thread].site = site;
        warps_[running.thread / kLanes].*reason |= 1U << running.thread % kLanes;
        ++waitingCount_;
        switchToScheduler();
    }

    void switchToScheduler() {
        fiber resumer = std::move(scheduler_).resume();
        scheduler_ = std::move(resumer);
    }

    [[noreturn]] void work() {
        while (true) {
            runNewThreads();
            idle_[idleCount_++] = currentWorker_;
            switchToScheduler();
        }
    }

    void runNewThreads() {
        const Kernel kernel = *running.kernel;
        const bool observed = observerCount > 0;
        do {
            enter(nextToStart_++);
            try {
                kernel.runThread(kernel.body);
            } catch (const ThreadStopped&) {
                reachedEnd = false;
            }
            if (observed) notify(&Observer::threadPaused, true);
        } while (waitingCount_ == 0 && nextToStart_ < threadCount_);
    }

    // Workers are never destroyed, so their stacks need no freeing.
    struct KeptStack {
        void deallocate(boost::context::stack_context& /*stack*/) {}
    };

    Worker& idleWorker() {
        if (idleCount_ > 0) return *idle_[--idleCount_];
        constexpr size_t kGuardBytes = 64 << 10;
        const Unwatched unwatched;
        Worker& worker = workers_[workerCount_++];
        // Stacks that all end at a multiple of 4 KiB would fight over the same cache lines.
        const size_t stagger = workerCount_ % 64 * 256;
        auto* pages = static_cast<char*>(mapZeroed(kGuardBytes + stagger + kStackBytes));
        mprotect(pages, kGuardBytes, PROT_NONE);
        worker.stack = pages + kGuardBytes + stagger;
        boost::context::stack_context stack;
        stack.sp = worker.stack + kStackBytes;
        stack.size = kStackBytes;
        worker.context =
            fiber(std::allocator_arg, boost::context::preallocated(stack.sp, stack.size, stack),
                  KeptStack{}, [this](fiber&& scheduler) -> fiber {
                      scheduler_ = std::move(scheduler);
                      work();
                  });
        return worker;
    }

    std::array<Thread, kMaxThreads> threads_{};
    std::array<Warp, kMaxThreads / kLanes> warps_{};
    unsigned threadCount_ = 0;
    unsigned nextToStart_ = 0;
    unsigned waitingCount_ = 0;
    int votes_ = 0;
    int lastVotes_ = 0;
    unsigned long long polls_ = 0;
    unsigned long long fruitlessPolls_ = 0;

    std::array<Worker, kMaxThreads> workers_{};
    std::array<Worker*, kMaxThreads> idle_{};
    size_t workerCount_ = 0;
    size_t idleCount_ = 0;
    Worker* currentWorker_ = nullptr;
    fiber scheduler_;
};

// One for each host thread that launches, because a paused fiber holds thread-local addresses.
Scheduler& scheduler() {
    static thread_local Scheduler* instance = nullptr;
    if (instance == nullptr) instance = new Scheduler;
    return *instance;
}

Scheduler& schedulerOfKernel() {
    if (!inKernel())
        stop("error: a function for device code, such as __syncthreads, was called on the host\n");
    return scheduler();
}

}  // namespace

void runBlock() {
    scheduler().runBlock();
}

void stepWithWarp() {
    scheduler().step();
}

void notePoll(const void* address, size_t bytes) {
    scheduler().notePoll(address, bytes);
}

int barrier(bool vote) {
    return schedulerOfKernel().barrier(vote, __builtin_return_address(0));
}

void exchange(unsigned mask, unsigned long long value, Exchange& result) {
    schedulerOfKernel().exchange(mask, value, result, __builtin_return_address(0));
}

unsigned activeLanes() {
    return schedulerOfKernel().activeLanes(__builtin_return_address(0));
}

void fence() {
    notify(&Observer::fenced);
}

}  // namespace primer::emulator
