// A block's asynchronous copies that their threads have not waited for.
//
// Until then the records of a copy's destination have the time Record::kPending, so every access
// to it conflicts with the copy.
#pragma once

#include <array>
#include <vector>

#include "checker/shadow.hpp"

namespace primer::emulator {

class PendingCopies {
public:
    // `pending` is the record of the warp's lane 0.
    void start(const Request& writes, Record pending);
    void commit(unsigned thread) { ++threads_[thread].groups; }

    // The copies count as written `now`, so other threads need a barrier after the wait.
    void wait(unsigned thread, size_t newestGroups, Time now);
    void endBlock(Time now);

    bool isCommitted(unsigned thread, const char* address) const;

private:
    struct Copy {
        Region* region;
        size_t offset;
        size_t bytes;
        size_t group;  // how many the thread had committed before it
    };

    struct Thread {
        std::vector<Copy> copies;
        size_t groups = 0;
    };

    std::array<Thread, kMaxThreads> threads_;
    size_t count_ = 0;
};

}  // namespace primer::emulator
