// Follows a marked call's copies, to know which of its inputs host code has had in its hands.
#pragma once

#include <cstdint>
#include <vector>

#include "lab/observers/call_observer.hpp"

namespace primer::observers {

// Ordinary, pinned and managed memory.
bool hostCanReach(const void* address);

uint64_t bytesOf(const Copy& copy);

// Calls visit(data, bytes) for each of a kernel's arguments.
template <typename Visit>
void forEachArgument(const Grid& grid, Visit visit) {
    for (const Kernel::Parameter& parameter : grid.kernel->parameters)
        visit(grid.arguments.data() + parameter.offset, parameter.bytes);
}

class InputCopies {
public:
    explicit InputCopies(const MarkedArrays& arrays);

    // Call it before the copy is made. Returns whether it moves an input's own values.
    bool follow(const Copy& copy);

    // Of an argument: the bytes that the host can read, and those copied straight to the device.
    uint64_t bytesOnHost(size_t argument) const;
    uint64_t bytesSentToDevice(size_t argument) const { return sent_[argument]; }

private:
    const MarkedArrays& arrays_;
    std::vector<uint64_t> fetched_;
    std::vector<uint64_t> sent_;
};

}  // namespace primer::observers
