// Reading cuda_runtime.h and <cmath> takes most of a small file's time, on each side. So what clang
// makes of them is kept, once for each set of flags. So is a header of CCCL that -include names.
// With --precompile, the program's own header takes their place.
#include <unistd.h>

#include <map>

#include "driver/clang.hpp"
#include "support/installation.hpp"

namespace primer::emulator {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kMostBytesKept = 500'000'000;  // Thrust takes 80 MB for the two sides

std::string runtimeHeader(const Arguments& arguments) {
    const std::string& own = arguments.firstHeader;
    return own.empty() ? support::emulatorFolder() / "include/cuda_runtime.h" : fs::absolute(own);
}

// A program's own folders and macros mean nothing to the header.
bool affectsHeader(const std::string& flag) {
    for (const char* start :
         {"-D_", "-DNDEBUG", "-DCUDA_API", "-DPRIMER_EMULATOR", "-DTHRUST_", "-DCUB_", "-DCCCL_",
          "-DLIBCUDACXX_", "-includethrust/", "-includecub/", "-includecuda/"}) {
        if (startsWith(flag, start)) return true;
    }
    if (startsWith(flag, "-D")) return false;
    if (startsWith(flag, "-I") || startsWith(flag, "-i"))
        return contains(flag, support::emulatorFolder().string());
    return flag != "-w" && flag != "-fcolor-diagnostics" && !startsWith(flag, "-W") &&
           !contains(flag, "-cuid=");
}

// Someone who may not write to the installation has a folder of their own.
std::vector<fs::path> foldersOfHeaders(const Arguments& arguments) {
    if (!arguments.firstHeader.empty()) return {runtimeHeader(arguments) + ".precompiled"};
    fs::path cache = support::environmentVariable("XDG_CACHE_HOME");
    if (cache.empty()) cache = fs::path(support::environmentVariable("HOME")) / ".cache";
    std::vector<fs::path> folders{support::emulatorFolder() / "precompiled"};
    if (cache.is_absolute()) folders.push_back(cache / "cuda-primer/precompiled");
    return folders;
}

// Removes those that have been unused for longest. The two sides of this build always stay.
void keepWithinLimit(const fs::path& folder) {
    std::error_code isGone;
    std::multimap<fs::file_time_type, fs::path, std::greater<>> newestFirst;
    for (const fs::path& file : fs::directory_iterator(folder, isGone))
        newestFirst.emplace(fs::last_write_time(file, isGone), file);
    uintmax_t bytes = 0;
    int files = 0;
    for (const auto& [time, file] : newestFirst) {
        const uintmax_t size = fs::file_size(file, isGone);
        if (!isGone) bytes += size;
        if (++files > 2 && bytes > kMostBytesKept) fs::remove(file, isGone);
    }
}

}  // namespace

Words Clang::withRuntimeHeader(Words side) const {
    side.insert(side.begin() + 1, "-include" + runtimeHeader(arguments));
    return side;
}

support::Outcome Clang::runWithRuntimeHeader(const Words& side, const Words& rest) const {
    Words making;
    for (const std::string& flag : side) {
        if (affectsHeader(flag) || (!arguments.firstHeader.empty() && startsWith(flag, "-isystem")))
            making.push_back(flag);
    }
    for (const fs::path& folder : foldersOfHeaders(arguments)) {
        const std::string header =
            folder / std::to_string(std::hash<std::string>()(commandLine(making)));
        std::error_code isReadOnly;
        fs::create_directories(folder, isReadOnly);
        // clang writes under another name and then renames, so two builds may do this at once.
        if (access(header.c_str(), R_OK) != 0 && access(folder.c_str(), W_OK) == 0) {
            support::run({withRuntimeHeader(making) +
                          splitAtSpaces("-w -S -Xclang -emit-pch -fpch-instantiate-templates") +
                          Words{"-o", header, runtimeHeader(arguments)}});
            keepWithinLimit(folder);
        }
        if (access(header.c_str(), R_OK) != 0) continue;
        fs::last_write_time(header, fs::file_time_type::clock::now(), isReadOnly);
        support::Outcome outcome =
            tools.capture(side + Words{"-Xclang", "-include-pch", "-Xclang", header} + rest);
        // clang refuses the header if one of its sources has changed.
        const bool isStale = contains(outcome.err, "precompiled ") ||
                             contains(outcome.err, "PCH file") || contains(outcome.err, "AST file");
        if (outcome.succeeded() || !isStale) return outcome;
        if (fs::remove(header, isReadOnly)) break;
    }
    return tools.capture(withRuntimeHeader(side) + rest);
}

}  // namespace primer::emulator
