// Eight bytes of shared memory that count arrivals. PTX leaves the layout open.
#pragma once

#include <cstdint>

namespace primer::emulator {

struct Mbarrier {
    uint64_t pending : 21;
    uint64_t expected : 21;
    uint64_t phase : 22;  // how many have completed

    void arrive(uint64_t count) {
        pending -= count;
        if (pending != 0) return;
        pending = expected;
        ++phase;
    }
};

}  // namespace primer::emulator
