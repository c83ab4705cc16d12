#include "driver/thrust_folder.hpp"

#include <filesystem>

#include "rewriter/tokens.hpp"
#include "support/installation.hpp"
#include "support/nvcc_search.hpp"

namespace primer::emulator {

std::string findThrustFolder() {
    namespace fs = std::filesystem;
    std::string chosen = support::environmentVariable("PRIMER_THRUST_DIR");
    if (!chosen.empty()) return chosen;

    std::error_code ignored;
    const auto hasThrust = [&](const fs::path& folder) {
        return folder.is_absolute() && fs::exists(folder / "thrust/version.h", ignored);
    };
    if (hasThrust("/usr/include") || hasThrust("/usr/local/include")) return "";

    // Before CUDA 13, Thrust shares its folder with all of the toolkit's other headers.
    for (const support::Nvcc& nvcc : support::findNvccs()) {
        const fs::path toolkit = fs::canonical(nvcc.program, ignored).parent_path().parent_path();
        if (hasThrust(toolkit / "include/cccl")) return toolkit / "include/cccl";
    }
    return "";
}

Words thrustFlags() {
    const std::string folder = findThrustFolder();
    return folder.empty() ? Words{} : Words{"-idirafter", folder};
}

void refuseNeighboursOfThrust(const IncludedFiles& files) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::path folder = fs::canonical(findThrustFolder(), ignored);
    if (folder.empty()) return;
    for (const LibraryInclude& include : files.libraries) {
        const std::string name = fs::canonical(include.header, ignored).lexically_relative(folder);
        if (name.empty() || name.rfind("../", 0) == 0 || name.rfind("thrust/", 0) == 0) continue;
        throw SourceError(include.place() + ": error: the emulator does not support <" + name +
                          ">, a part of " + (name.rfind("cub/", 0) == 0 ? "CUB" : "libcu++"));
    }
}

}  // namespace primer::emulator
