// Asks the runtime about each GPU. The labels are those that scripts expect from NVIDIA's tool.
#pragma once

#include <string>
#include <vector>

#include "app/device.hpp"

namespace device_query {

struct Versions {
    std::string driver;  // the newest CUDA that the driver supports
    std::string runtime;
};

Versions cudaVersions();

// The lines that follow from a Device alone: cores, clocks, and the peaks derived from them.
std::string listSpeeds(const primer::app::Device& device);

std::string listDevice(const primer::app::Device& device);

// The devices whose memory this one can address directly.
std::vector<int> peersOf(int device);

std::string listPeerAccess(const std::vector<primer::app::Device>& devices,
                           const std::vector<std::vector<int>>& peers);

}  // namespace device_query
