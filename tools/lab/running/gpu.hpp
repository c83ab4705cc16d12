// The GPU that labs run on, and the tools that go with it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace primer::lab {

struct Gpu {
    std::string name;
    std::filesystem::path driverFolder;
    std::filesystem::path toolkitFolder;  // empty if there is no nvcc
    std::vector<std::string> nvcc;        // with the flags for this GPU
    std::filesystem::path sanitizer;      // empty if there is none

    std::vector<std::filesystem::path> nodes;  // in /dev
    std::set<gid_t> groups;  // that a user needs to open them: video and render on a Jetson
};

// The first that CUDA_VISIBLE_DEVICES allows.
std::optional<Gpu> findGpu();

}  // namespace primer::lab
