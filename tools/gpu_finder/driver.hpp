// What NVIDIA's driver reports about itself and its GPUs.
#pragma once

#include <string>
#include <vector>

#include "app/json.hpp"

namespace primer::gpu_finder {

struct Gpu {
    std::string name;
    int capability = 0;  // compute capability 8.6 is 86
    int bus = 0;
};

struct Driver {
    std::string library;  // the libcuda that was loaded; empty if none was
    int cuda = 0;         // the newest CUDA version that it supports; 12.4 is 12040
    int error = 0;        // from cuInit
    bool hung = false;
    std::vector<Gpu> gpus;
};

// The members' names are keys in doctor's saved files, so they must not change.
// NOLINTBEGIN(readability-identifier-naming)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gpu, name, capability, bus)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Driver, library, cuda, error, hung, gpus)
// NOLINTEND(readability-identifier-naming)

std::string jsonTextOf(const Driver& driver);

// Loads the driver into this process. A broken driver can then hang or crash the process.
Driver probeDriver();

// Gets the same answer safely, from a child process that has 5 s. That is the program probe-driver.
Driver askDriver();

}  // namespace primer::gpu_finder
