// The set of bytes of global memory that have been touched.
#pragma once

#include <unordered_map>
#include <utility>

#include "profiler/costs.hpp"

namespace primer::emulator {

class Footprint {
public:
    // Returns the sector's bytes that had been touched before.
    uint32_t add(const Sector& sector) {
        const uintptr_t number = sector.number / kSectorsPerPage;
        if (last_ == nullptr || number != lastNumber_) last_ = &pages_[lastNumber_ = number];
        uint32_t& touched = (*last_)[sector.number % kSectorsPerPage];
        return std::exchange(touched, touched | sector.usedBytes);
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
