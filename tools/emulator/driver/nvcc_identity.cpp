#include "driver/nvcc_identity.hpp"

#include "driver/toolkit_folder.hpp"
#include "support/installation.hpp"

namespace primer::emulator {

Words nvccMacros(int architecture) {
    return {"-D__NVCC__",
            "-D__CUDACC_VER_MAJOR__=13",
            "-D__CUDACC_VER_MINOR__=0",
            "-D__CUDACC_VER_BUILD__=0",
            "-D__CUDA_API_VER_MAJOR__=13",
            "-D__CUDA_API_VER_MINOR__=0",
            "-D__CUDA_ARCH_LIST__=" + std::to_string(10 * architecture)};
}

std::string architectureName(const std::string& kind) {
    return kind + "_80";
}

// CMake knows nvcc by its exact first words. Scripts take the release from the fourth line.
std::string nvccVersionText() {
    return "nvcc: NVIDIA (R) Cuda compiler driver, as imitated by cpu-nvcc\n"
           "This is CUDA Primer's emulator, which is not a product of NVIDIA.\n"
           "The programs that it builds run on the CPU.\n"
           "Cuda compilation tools, release 13.0, V13.0.0\n"
           "Build cuda_13.0.r13.0/cpu-nvcc\n";
}

std::string nvccSettingsText(std::set<std::string> targets) {
    const std::filesystem::path toolkit = toolkitFolder();
    Words settings{"TOP=" + toolkit.string(), "PATH=" + support::environmentVariable("PATH"),
                   "INCLUDES=" + commandLine({"-I" + (toolkit / "include").string()}),
                   "LIBRARIES=" + commandLine({libraryFolderFlag(true)})};
    if (targets.empty()) targets.insert(architectureName("compute"));
    for (const std::string& target : targets) settings.push_back("TARGET=-arch " + target);

    std::string text;
    for (const std::string& setting : settings) text += "#$ " + setting + '\n';
    return text;
}

std::string libraryFolderFlag(bool calledAsNvcc) {
    return "-L" + (calledAsNvcc ? toolkitFolder() : support::emulatorFolder()).string() + "/lib64";
}

}  // namespace primer::emulator
