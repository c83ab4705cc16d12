#include "gpu_finder/device_nodes.hpp"

#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>
#include <string>

namespace primer::gpu_finder {
namespace {

namespace fs = std::filesystem;

// JetPack 6 also opens the render nodes. On a PC, CUDA does not need them.
constexpr const char* kJetsonRenderNodes = "dri/renderD*";

bool isJetson(const fs::path& dev) {
    std::error_code ignored;
    return fs::exists(dev / "nvmap", ignored);
}

// Only the last part of a pattern may hold wildcards.
std::vector<fs::path> nodesMatching(const fs::path& dev, std::vector<std::string> patterns) {
    if (isJetson(dev)) patterns.emplace_back(kJetsonRenderNodes);
    std::vector<fs::path> nodes;
    for (const std::string& pattern : patterns) {
        const fs::path wanted = dev / pattern;
        std::error_code ignored;
        for (const auto& entry : fs::directory_iterator(wanted.parent_path(), ignored)) {
            if (fnmatch(wanted.filename().c_str(), entry.path().filename().c_str(), 0) == 0)
                nodes.push_back(entry.path());
        }
    }
    std::sort(nodes.begin(), nodes.end());
    return nodes;
}

}  // namespace

std::vector<fs::path> requiredNodes(const fs::path& dev) {
    return nodesMatching(dev, {"nvidia[0-9]*", "nvidiactl", "nvidia-uvm",       // a PC
                               "nvmap", "nvhost-ctrl-gpu", "nvgpu/igpu0/ctrl",  // a Jetson
                               "dxg"});                                         // WSL
}

std::vector<fs::path> sandboxNodes(const fs::path& dev) {
    return nodesMatching(dev, {"nvidia*", "nvmap", "nvhost*", "nvgpu", "dxg"});
}

std::set<gid_t> groupsNeededFor(const std::vector<fs::path>& nodes) {
    std::set<gid_t> groups;
    for (const fs::path& node : nodes) {
        struct stat status{};
        if (stat(node.c_str(), &status) != 0) continue;
        const bool isOpenToAll = (status.st_mode & S_IWOTH) != 0;
        if (!isOpenToAll && status.st_gid != 0) groups.insert(status.st_gid);
    }
    return groups;
}

}  // namespace primer::gpu_finder
