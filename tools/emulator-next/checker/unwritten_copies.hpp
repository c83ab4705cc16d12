// Copying device memory that was never written is harmless: think of a struct's padding, or a list
// that is only partly filled. It is a fault when host code then reads those bytes.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "checker/faults.hpp"

namespace primer::emulator {

// A library's work uses every value that it reads, so there the fault is immediate.
void requireWritten(const Routine::Area& area, Region& region, const Caller& caller);

// `reader` is a library's function, and `offset` is where the value lies in the region.
void reportUnwrittenInput(const Caller& reader, const Region& region, size_t offset);

class UnwrittenCopies {
public:
    // Passes on which bytes have a value, before the copy runs. A null region is ordinary memory.
    void follow(const Copy& copy, Region* to, Region* from, const Caller& caller);

    void checkHostRead(const Access& access) const;

private:
    struct Landing {
        std::vector<bool> isUnwritten;
        Caller caller;
        Text source;
        std::optional<faults::Advice> advice;
    };

    void forget(const char* start, size_t bytes);
    void showToHooks() const;

    std::map<const char*, Landing> landings_;  // by start; none overlap
};

}  // namespace primer::emulator
