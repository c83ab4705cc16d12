// gdb needs host addresses. Shared and local memory have other addresses on the device, and a
// thread's local memory is interleaved with the other lanes'. So gdb is shown a copy of it.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/warp.hpp"

namespace primer::emulator {

class MemoryView {
public:
    // Copies a lane's local memory. The pointers in it become ones that gdb can follow.
    void show(Warp& warp, unsigned lane);

    // Gives the lane what `set var` has changed in the copy.
    void storeChanges();

    // Any other number than an address in shared or local memory stays as it is.
    uint64_t hostAddress(uint64_t generic) const;

private:
    Warp* warp_ = nullptr;
    unsigned lane_ = 0;
    std::vector<uint64_t> copy_;
    std::vector<uint64_t> unchanged_;
};

}  // namespace primer::emulator
