// Runs the threads of one block on one CPU thread, switching between them where they wait.
// Each warp runs as far as it can before the next one starts.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "model/observer.hpp"
#include "scheduler/launch_run.hpp"
#include "scheduler/polling.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/shared_memory.hpp"
#include "scheduler/warp.hpp"
#include "scheduler/workers.hpp"

namespace primer::emulator {

class Block {
public:
    explicit Block(AddressRange window) : sharedWindow(window) {}

    // Call these on the CPU thread that will do the work.
    bool reserveStacks(size_t threads) { return workers_.reserve(threads); }
    void join(LaunchRun& launch);
    void run(uint64_t turn);

    // In a cooperative launch, run() and resume() also return when the block has reached the
    // grid's barrier.
    const Running* pausedThread() const { return pause_ ? &pause_->thread : nullptr; }
    void resume();

    // The rest are for the running thread.

    // The caller makes the call itself: g++ would not end a function with an inlined one's jump.
    struct Jump {
        Handoff (*function)(void* context, void** slotForCaller);
        void* context;
        void** slot;
    };

    // Puts it in one of its warp's sets of waiting lanes, and says how to go on with the next.
    PRIMER_INLINE Jump wait(unsigned Warp::* reason) {
        const unsigned self = running.thread;
        Worker* worker = worker_;
        warp_->*reason |= 1U << self % kLanes;
        threads_[self].worker = worker;
        const unsigned next = pickThread();
        if (next == self) return {stay, nullptr, &discarded_};
        return {jumpTo, enter(next), &worker->context};
    }

    [[noreturn]] void endThread();
    void pause();

    Warp& warp() { return *warp_; }
    LaunchRun& launch() { return *launch_; }

    const AddressRange sharedWindow;
    Polling polling;
    unsigned gridBarriers = 0;  // how many it has reached
    Site gridBarrierSite = nullptr;
    int votes = 0;
    int votesAtLastBarrier = 0;

private:
    static constexpr unsigned kNone = kMaxThreads;

    struct Thread {
        uint3 index;
        Worker* worker;  // null until it first waits
    };

    struct Pause {
        Running thread;
        SharedContents shared;
    };

    void runFrom(void* context);
    [[noreturn]] static void work(boost::context::detail::transfer_t from);

    // The thread to run next; kNone when all have finished.
    PRIMER_INLINE unsigned pickThread() {
        if (warp_->ready == 0 && !findReadyLanes()) return kNone;
        const unsigned lanes = warp_->ready;
        warp_->ready = lanes & (lanes - 1);
        return firstThread_ + __builtin_ctz(lanes);
    }

    PRIMER_INLINE void setIndices(unsigned thread) {
        running.thread = thread;
        threadIdx = threads_[thread].index;
    }

    // Makes `thread` the running one, and returns the context to jump to.
    PRIMER_INLINE void* enter(unsigned thread) {
        setIndices(thread);
        Worker* worker = threads_[thread].worker;
        worker_ = worker != nullptr ? worker : &workers_.take();
        running.stack = worker_->stack;
        return worker_->context;
    }

    static Handoff stay(void* context, void** slot) { return {context, static_cast<void*>(slot)}; }
    void* leaveFor(unsigned next);
    bool findReadyLanes();
    void takeTurn(unsigned turn);
    void openBarrier();

    std::array<Thread, kMaxThreads> threads_{};
    std::array<Warp, kMaxThreads / kLanes> warps_{};
    std::array<uint8_t, kMaxThreads / kLanes> warpOrder_{};
    unsigned threadCount_ = 0;
    unsigned warpCount_ = 0;

    unsigned turn_ = 0;  // an index into warpOrder_
    Warp* warp_ = nullptr;
    unsigned firstThread_ = 0;
    int stepsThisTurn_ = 0;

    LaunchRun* launch_ = nullptr;
    Workers workers_{work};
    Worker* worker_ = nullptr;
    void* caller_ = nullptr;  // the context of run()
    void* discarded_ = nullptr;
    std::optional<Pause> pause_;
};

// The one that this CPU thread is running.
inline thread_local Block* currentBlock = nullptr;

}  // namespace primer::emulator
