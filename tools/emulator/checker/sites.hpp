// Gives each of the program's loads and stores a number that fits in a Record.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "model/device_lines.hpp"
#include "model/fault.hpp"

namespace primer::emulator {

class Sites {
public:
    struct Entry {
        Site site;
        bool isPeek = false;  // a read that only decides whether, or with what, to call an atomic
        bool isBlockScoped = false;  // an atomic such as atomicAdd_block
    };

    uint16_t numberOf(Site site) {
        Recent& recent =
            recent_[reinterpret_cast<uintptr_t>(site) / sizeof(DeviceLine) % recent_.size()];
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
        if (isNew) entries_.push_back({site});
        if (entries_.size() > UINT16_MAX)
            stop("the checker follows at most 65535 loads and stores in device code\n");
        return entry->second;
    }

    std::vector<Entry> entries_{{nullptr}};
    std::unordered_map<Site, uint16_t> numbers_;
    std::array<Recent, 4096> recent_{};
};

}  // namespace primer::emulator
