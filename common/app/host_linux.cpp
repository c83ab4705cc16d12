#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "app/files.hpp"
#include "app/host.hpp"
#include "app/text.hpp"

namespace primer::app {
namespace fs = std::filesystem;
namespace {

// The value on the first line that starts with `key`, as in `key : value` or `key="value"`.
std::string field(const fs::path& file, const std::string& key) {
    std::istringstream lines(readFileIfPresent(file));
    for (std::string line; std::getline(lines, line);) {
        const size_t first = line.find_first_not_of(" \t:=\"", key.size());
        if (!startsWith(line, key) || first == std::string::npos) continue;
        return line.substr(first, line.find_last_not_of(" \"") - first + 1);
    }
    return "";
}

std::string orUnknown(const std::string& text) {
    return text.empty() ? "unknown" : text;
}

uint64_t meminfoBytes(const std::string& key) {
    return std::strtoull(field("/proc/meminfo", key).c_str(), nullptr, 10) * 1024;
}

// Docker and Slurm limit memory through control groups, which /proc/meminfo ignores.
uint64_t controlGroupLimit() {
    uint64_t limit = UINT64_MAX;
    std::istringstream lines(readFileIfPresent("/proc/self/cgroup"));
    for (std::string line; std::getline(lines, line);) {
        const bool version2 = startsWith(line, "0::");
        if (!version2 && !contains(line, ":memory:")) continue;
        const fs::path root = version2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
        const char* file = version2 ? "memory.max" : "memory.limit_in_bytes";
        fs::path group = root;
        for (const fs::path& level : fs::path("." + line.substr(line.rfind(':') + 1))) {
            group /= level;
            const uint64_t bytes =
                std::strtoull(readFileIfPresent(group / file).c_str(), nullptr, 10);
            if (bytes > 0) limit = std::min(limit, bytes);
        }
    }
    return limit;
}

}  // namespace

Host describeHost() {
    std::string cpu = field("/proc/cpuinfo", "model name");
    // ARM boards name only themselves, in a string that ends in a zero byte.
    if (cpu.empty())
        std::getline(std::istringstream(readFileIfPresent("/proc/device-tree/model")), cpu, '\0');
    return {orUnknown(trimmed(readFileIfPresent("/proc/sys/kernel/hostname"))),
            orUnknown(field("/etc/os-release", "PRETTY_NAME")), orUnknown(cpu),
            meminfoBytes("MemTotal")};
}

uint64_t availableHostBytes() {
    const uint64_t available = meminfoBytes("MemAvailable");
    return std::min(available > 0 ? available : UINT64_MAX, controlGroupLimit());
}

bool stderrIsTerminal() {
    std::error_code ignored;
    const std::string device = fs::read_symlink("/proc/self/fd/2", ignored).string();
    return startsWith(device, "/dev/pts/") || startsWith(device, "/dev/tty");
}

}  // namespace primer::app
