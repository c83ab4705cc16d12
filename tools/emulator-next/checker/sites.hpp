// Gives each of the program's loads and stores a number that fits in a Record.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "model/fault.hpp"

namespace primer::emulator {

class Sites {
public:
    struct Entry {
        Site site;
        bool isPeek;         // a read that only decides whether, or with what, to call an atomic
        bool isBlockScoped;  // an atomic such as atomicAdd_block
    };

    uint16_t numberOf(Site site) {
        Recent& recent = recent_[reinterpret_cast<uintptr_t>(site) / 4 % recent_.size()];
        if (recent.site != site) recent = {site, lookUp(site)};
        return recent.number;
    }

    Entry& operator[](unsigned number) { return entries_[number]; }

private:
    struct Recent {
        Site site;
        uint16_t number;
    };

    __attribute__((noinline)) uint16_t lookUp(Site site) {
        const auto [entry, isNew] = numbers_.try_emplace(site, entries_.size());
        if (isNew) entries_.push_back({site, false, false});
        if (entries_.size() > UINT16_MAX)
            stop("the checker follows at most 65535 loads and stores in device code\n");
        return entry->second;
    }

    std::vector<Entry> entries_{{nullptr, false, false}};
    std::unordered_map<Site, uint16_t> numbers_;
    std::array<Recent, 1024> recent_{};
};

}  // namespace primer::emulator
