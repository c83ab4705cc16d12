// A block's asynchronous copies that their threads have not waited for.
//
// Until then a copy's destination looks as if it was never written, so no read of it can take a
// shortcut past the checker.
#pragma once

#include <array>
#include <deque>
#include <map>

#include "model/observer.hpp"

namespace primer::emulator {

class PendingCopies {
public:
    struct Copy {
        char* to;
        size_t bytes;
        Site site;
        unsigned thread;
        size_t group;  // how many the thread had committed before it
        std::array<char, 16> data;
    };

    void start(char* to, size_t bytes, Site site, unsigned thread);
    void commit(unsigned thread) { ++threads_[thread].groups; }

    // Calls landed(copy) for each that the wait covers, once its bytes are in place.
    template <typename Landed>
    void wait(unsigned thread, size_t newestGroups, Landed landed) {
        Thread& own = threads_[thread];
        for (; !own.copies.empty() && own.groups - own.copies.front().group > newestGroups;
             own.copies.pop_front()) {
            land(own.copies.front());
            landed(own.copies.front());
        }
    }

    // Reports the access if it touches a pending copy's destination, and returns whether it does.
    bool objectTo(const Access& access, const Region& region, const Running& current) const;

    void clear();

private:
    struct Thread {
        std::deque<Copy> copies;
        size_t groups = 0;
    };

    void land(const Copy& copy);

    std::array<Thread, kMaxThreads> threads_;
    std::map<const char*, const Copy*> byDestination_;
    size_t count_ = 0;
};

}  // namespace primer::emulator
