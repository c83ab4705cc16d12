#include "support/installation.hpp"

#include <unistd.h>

#include <cstdlib>
#include <sstream>

namespace primer::support {
namespace fs = std::filesystem;

fs::path prefix() {
    return fs::read_symlink("/proc/self/exe").parent_path().parent_path();
}

fs::path emulatorFolder() {
    return prefix() / "lib/cuda-primer/emulator";
}

fs::path shareFolder() {
    return prefix() / "share/cuda-primer";
}

std::string environmentVariable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::vector<fs::path> findOnPath(const std::string& program) {
    std::vector<fs::path> found;
    std::istringstream folders(environmentVariable("PATH"));
    for (std::string folder; std::getline(folders, folder, ':');) {
        const fs::path candidate = fs::path(folder) / program;
        if (access(candidate.c_str(), X_OK) == 0) found.push_back(candidate);
    }
    return found;
}

std::string hostCompiler() {
    std::string preferred = environmentVariable("PRIMER_CXX");
    if (!preferred.empty()) return preferred;
    return access(PRIMER_BUILT_WITH_CXX, X_OK) == 0 ? PRIMER_BUILT_WITH_CXX : "c++";
}

std::optional<fs::path> findClang() {
    const std::string preferred = environmentVariable("PRIMER_CLANG");
    if (preferred.find('/') != std::string::npos) return fs::absolute(preferred);

    const fs::path own = emulatorFolder() / "llvm/bin/clang++";
    if (preferred.empty() && fs::exists(own)) return own;

    std::vector<fs::path> found = findOnPath(preferred.empty() ? "clang++" : preferred);
    for (int version = 30; version >= 14 && found.empty() && preferred.empty(); --version)
        found = findOnPath("clang++-" + std::to_string(version));
    if (found.empty()) return std::nullopt;
    return fs::absolute(found.front());
}

}  // namespace primer::support
