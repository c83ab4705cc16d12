// A worker is a fiber: a stack that can be paused. One worker runs thread after thread until a
// thread has to wait. That thread keeps it, and the next thread gets another. So a kernel that
// never waits needs one worker.
#pragma once

#include <array>
#include <boost/context/detail/fcontext.hpp>

#include "model/running.hpp"

namespace primer::emulator {

struct Worker {
    void* context = nullptr;  // while it is paused
    char* stack = nullptr;    // the low end
};

// Pauses the caller, and resumes `context`, which must land the Handoff that it gets. Boost's fiber
// class has code after the jump, so it cannot be the last thing that a function does.
Handoff jumpTo(void* context, void** slotForCaller) asm("jump_fcontext");

class Workers {
public:
    using Entry = void (*)(boost::context::detail::transfer_t);

    explicit Workers(Entry entry) : entry_(entry) {}

    // Makes sure that `count` workers exist. False if the host has no room for their stacks.
    bool reserve(size_t count);

    // A new worker starts at the entry function.
    PRIMER_INLINE Worker& take() { return idleCount_ > 0 ? *idle_[--idleCount_] : addOrStop(); }
    PRIMER_INLINE void giveBack(Worker& worker) { idle_[idleCount_++] = &worker; }

    // Forgets what the worker was doing, so that it starts at the entry function again.
    void restart(Worker& worker) const;

private:
    bool add();
    Worker& addOrStop();

    Entry entry_;
    std::array<Worker, kMaxThreads> all_{};
    std::array<Worker*, kMaxThreads> idle_{};
    size_t count_ = 0;
    size_t idleCount_ = 0;
};

}  // namespace primer::emulator
