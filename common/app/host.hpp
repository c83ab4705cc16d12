// What the operating system says about the machine that holds the GPU.
#pragma once

#include <cstdint>
#include <string>

namespace primer::app {

// A text that cannot be found is "unknown", and a number 0.
struct Host {
    std::string name;
    std::string os;
    std::string cpu;
    uint64_t memoryBytes = 0;
};

Host describeHost();

// How much this process can take without swapping or passing its container's or job's limit.
uint64_t availableHostBytes();

bool stderrIsTerminal();

}  // namespace primer::app
