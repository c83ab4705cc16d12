// The files in /dev through which a program reaches an NVIDIA GPU.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <set>
#include <vector>

namespace primer::gpu_finder {

// The nodes that every CUDA program must be able to open, sorted by path.
std::vector<std::filesystem::path> requiredNodes(const std::filesystem::path& dev = "/dev");

// Everything that a sandbox must show. Debuggers and MIG use more than the required nodes.
std::vector<std::filesystem::path> sandboxNodes(const std::filesystem::path& dev = "/dev");

// The groups that an ordinary user must be in to open these nodes. Root's is never one of them.
std::set<gid_t> groupsNeededFor(const std::vector<std::filesystem::path>& nodes);

}  // namespace primer::gpu_finder
