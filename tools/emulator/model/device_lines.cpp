#include "model/device_lines.hpp"

#include <map>
#include <mutex>

namespace primer::emulator {
namespace {

struct AllDeviceLines {
    std::mutex mutex;
    std::map<Site, Site> startsByEnd;
};

AllDeviceLines& allDeviceLines() {
    static auto& instance = *new AllDeviceLines;
    return instance;
}

}  // namespace

DeviceLine* makeDeviceLines(size_t count) {
    auto* lines = new DeviceLine[count];
    const std::lock_guard lock(allDeviceLines().mutex);
    allDeviceLines().startsByEnd[lines + count] = lines;
    return lines;
}

const DeviceLine* deviceLineAt(Site site) {
    AllDeviceLines& all = allDeviceLines();
    const std::lock_guard lock(all.mutex);
    const auto found = all.startsByEnd.upper_bound(site);
    const bool isHeld = found != all.startsByEnd.end() && found->second <= site;
    return isHeld ? static_cast<const DeviceLine*>(site) : nullptr;
}

}  // namespace primer::emulator
