#include "model/device_output.hpp"

#include <cstdio>
#include <map>
#include <mutex>
#include <string>
#include <utility>

namespace primer::emulator {
namespace {

struct Unshown {
    std::mutex mutex;
    // By launch and block, so that the order is the same on any number of cores.
    std::map<std::pair<Serial, uint64_t>, std::string> texts;
    Site firstLaunch = nullptr;
};

Unshown& unshown() {
    static auto& instance = *new Unshown;
    return instance;
}

}  // namespace

void keepDeviceOutput(const Running& thread, const char* text) {
    const std::lock_guard lock(unshown().mutex);
    if (unshown().texts.empty()) unshown().firstLaunch = thread.operation->caller.site;
    unshown().texts[{thread.operation->serial, thread.turn}] += text;
}

void flushDeviceOutput() {
    const std::lock_guard lock(unshown().mutex);
    for (const auto& entry : unshown().texts) std::fputs(entry.second.c_str(), stdout);
    unshown().texts.clear();
    unshown().firstLaunch = nullptr;
}

Site launchWithUnshownOutput() {
    return unshown().firstLaunch;
}

}  // namespace primer::emulator
