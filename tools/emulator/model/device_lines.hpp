// Where each instruction of a kernel came from. In device code, a Site points to a DeviceLine.
#pragma once

#include <map>
#include <mutex>

#include "model/lasting.hpp"
#include "model/text.hpp"

namespace primer::emulator {

struct DeviceLine {
    const char* file = "";
    int line = 0;                           // 0 if the compiler made the instruction up
    const DeviceLine* inlinedAt = nullptr;  // the call that this line was inlined into
};

struct AllDeviceLines {
    std::mutex mutex;
    std::map<Site, Site> startsByEnd;
};

// They last as long as the program.
inline DeviceLine* makeDeviceLines(size_t count) {
    auto& all = lasting<AllDeviceLines>();
    const std::lock_guard lock(all.mutex);
    auto* lines = new DeviceLine[count];
    all.startsByEnd[lines + count] = lines;
    return lines;
}

// Null for a place in host code.
inline const DeviceLine* deviceLineAt(Site site) {
    auto& all = lasting<AllDeviceLines>();
    const std::lock_guard lock(all.mutex);
    const auto found = all.startsByEnd.upper_bound(site);
    const bool isHeld = found != all.startsByEnd.end() && found->second <= site;
    return isHeld ? static_cast<const DeviceLine*>(site) : nullptr;
}

}  // namespace primer::emulator
