// What cpu-nvcc can be asked to do, and what build tools see when it stands in for nvcc.
#pragma once

#include "driver/arguments.hpp"

namespace primer::emulator {

// Returns the exit code. Throws ArgumentError and BuildError.
int build(const Arguments& arguments);

// Precompiles the headers that small programs and labs use.
void prepare();

// CMake knows nvcc by its exact first words. Scripts take the release from the fourth line.
constexpr const char* kNvccVersion =
    R"(nvcc: NVIDIA (R) Cuda compiler driver, as imitated by cpu-nvcc
This is CUDA Primer's emulator, which is not a product of NVIDIA.
The programs that it builds run on the CPU.
Cuda compilation tools, release 13.0, V13.0.0
Build cuda_13.0.r13.0/cpu-nvcc
)";
constexpr const char* kNvccMacros =
    "-D__NVCC__ -D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=0 -D__CUDACC_VER_BUILD__=0 "
    "-D__CUDA_API_VER_MAJOR__=13 -D__CUDA_API_VER_MINOR__=0";

// The emulator's folder. Makefiles write $(CUDA_PATH)/bin/nvcc with no quotes, and CMake splits a
// linker's folders at spaces. So a path with spaces gets a link that has none. The link's name is
// the same each time, because a build folder remembers it.
std::filesystem::path toolkitFolder();

// What `nvcc -v` prints first. CMake finds the toolkit's folders in it, and makes sure that it
// names the `targets` that were asked for.
std::string nvccSettingsText(std::set<std::string> targets);

// This process becomes the command, and only its environment is changed. Returns only if the
// command cannot start, with a shell's exit code.
int runAsNvcc(const Arguments& arguments);

}  // namespace primer::emulator
