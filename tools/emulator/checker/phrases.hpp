// Pieces of sentences that several of the checker's reports use.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "model/observer.hpp"

namespace primer::emulator::faults {

inline std::string verbOf(const Access& access) {
    return access.writes() ? "writes" : "reads";
}

// "reads element 7 of `tile`", counting in elements of the access's size.
inline Text describe(const Access& access, const Region& region) {
    const long long offset = access.address - region.start;
    const auto size = static_cast<long long>(access.bytes);
    const std::string place =
        offset % size == 0 && size <= 16
            ? "element " + std::to_string(offset / size)
            : std::to_string(size) + " bytes at byte " + std::to_string(offset);
    return verbOf(access) + " " + place + " of " + region.title();
}

// With --keep-going, a fault may recur millions of times. This is quick, and true only once.
inline bool isFirst(Site site, std::string_view kind = __builtin_FUNCTION()) {
    static auto& seen = *new std::set<std::pair<Site, std::string_view>>;
    return seen.emplace(site, kind).second;
}

}  // namespace primer::emulator::faults
