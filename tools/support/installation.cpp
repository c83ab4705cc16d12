#include "support/installation.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace primer::support {
namespace fs = std::filesystem;
namespace {

constexpr int kOldestClang = 19;

// The name of its folder of headers says this, much sooner than running it would.
long versionOfClangIn(const fs::path& folder) {
    long version = 0;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder / "../lib/clang", ignored))
        version = std::max(version, std::strtol(entry.path().filename().c_str(), nullptr, 10));
    return version;
}

}  // namespace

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
    std::vector<std::string> names{environmentVariable("PRIMER_CLANG")};
    if (names[0].empty()) {
        names = {emulatorFolder() / "llvm/bin/clang++",
                 "clang++-19",
                 "clang++-20",
                 "clang++-21",
                 "clang++-22",
                 "clang++"};
    }
    for (const std::string& name : names) {
        if (name.find('/') != std::string::npos) {
            if (fs::exists(name)) return fs::absolute(name);
        } else if (const std::vector<fs::path> found = findOnPath(name); !found.empty()) {
            return fs::absolute(found.front());
        }
    }
    return std::nullopt;
}

fs::path requireClang() {
    const auto fail = [](const std::string& problem) {
        throw std::runtime_error(
            problem +
            ".\n  The emulator needs clang 19 or newer, with LLVM's opt and llc. Run ./quickstart "
            "--cpu, which gets them, or: sudo apt install clang-19 llvm-19\n  PRIMER_CLANG names a "
            "clang++ in another place.");
    };
    const fs::path found = findClang().value_or("");
    if (!fs::exists(found))
        fail(found.empty() ? "clang is not installed" : "there is no " + found.string());
    fs::path program = fs::canonical(found);
    if (program.filename().string().find("clang") == std::string::npos ||
        versionOfClangIn(program.parent_path()) < kOldestClang)
        fail(found.string() + " is too old, or is not clang");
    for (const std::string tool : {"opt", "llc"}) {
        if (!fs::exists(program.parent_path() / tool))
            fail("there is no " + tool + " beside " + program.string());
    }
    return program;
}

}  // namespace primer::support
