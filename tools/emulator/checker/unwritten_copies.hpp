// Copying device memory that was never written is harmless: think of a struct's padding, or a list
// that is only partly filled. It is a fault when host code then reads those bytes.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "checker/faults.hpp"
#include "checker/shadow.hpp"
#include "model/address_space.hpp"

namespace primer::emulator {

// A library's work uses every value that it reads, so there the fault is immediate.
void requireWritten(const Routine::Area& area, Region& region, const Caller& caller);

// Host code's reads of ordinary memory matter only where a copy put bytes that had no value.
inline AddressRange unwrittenOnHost;

inline bool mayBeUnwritten(const void* address) {
    return unwrittenOnHost.holds(address) && *static_cast<const char*>(address) == kFreshByte;
}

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

    std::map<const char*, Landing> landings_;  // by start; none overlap
};

}  // namespace primer::emulator
