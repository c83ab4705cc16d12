// Adds the counts up by source line, and writes them out.
#pragma once

#include <cstdint>
#include <vector>

namespace primer::emulator {

struct Tally {
    uint64_t requests = 0;
    uint64_t cost = 0;  // sectors for global memory, bank conflicts for shared

    void add(Tally other) {
        requests += other.requests;
        cost += other.cost;
    }
};

struct SiteTally {
    const void* site;
    bool isShared;
    bool isStore;
    Tally tally;
};

// A table on stderr, and JSON in the file that PRIMER_PROFILE_JSON names.
void writeProfile(const std::vector<SiteTally>& sites);

}  // namespace primer::emulator
