// Where the program's own code and data lie in memory.
#pragma once

#include <array>

#include "model/address_space.hpp"

namespace primer::emulator {

struct ProgramImage {
    uintptr_t loadAddress = 0;
    AddressRange whole;
    // Code, literals, constant tables and virtual tables.
    std::array<AddressRange, 8> readOnly{};

    bool isReadOnly(const void* address) const {
        for (const AddressRange& range : readOnly) {
            if (range.holds(address)) return true;
        }
        return false;
    }
};

const ProgramImage& programImage();

}  // namespace primer::emulator
