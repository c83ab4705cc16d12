// The set of bytes of global memory that have been touched.
#pragma once

#include <unordered_map>

#include "profiler/costs.hpp"

namespace primer::emulator {

class Footprint {
public:
    // Returns how many of the sector's used bytes are new.
    unsigned add(const Sector& sector) {
        const uintptr_t number = sector.number / kSectorsPerPage;
        if (last_ == nullptr || number != lastNumber_) last_ = &pages_[lastNumber_ = number];
        uint32_t& touched = (*last_)[sector.number % kSectorsPerPage];
        const unsigned added = __builtin_popcount(sector.usedBytes & ~touched);
        touched |= sector.usedBytes;
        return added;
    }

    void clear() {
        pages_.clear();
        last_ = nullptr;
    }

private:
    static constexpr size_t kSectorsPerPage = 32;
    using Page = std::array<uint32_t, kSectorsPerPage>;

    std::unordered_map<uintptr_t, Page> pages_;
    Page* last_ = nullptr;
    uintptr_t lastNumber_ = 0;
};

}  // namespace primer::emulator
