// The CUDA Toolkits that are installed, and what each can compile for.
#pragma once

#include <string>
#include <vector>

#include "gpu_finder/driver.hpp"

namespace primer::gpu_finder {

struct Toolkit {
    std::string nvcc;
    bool onPath = false;
    int version = 0;    // 12.4 is 12040; 0 if nvcc does not answer
    int newestGcc = 0;  // 0 if unknown
    std::vector<int> architectures;
    std::string chosenBy{};            // CUDACXX or CUDAToolkit_ROOT, which win over PATH
    std::vector<std::string> flags{};  // from CUDACXX

    // Whether nvcc accepts -arch=sm_N for this compute capability.
    bool buildsFor(int capability) const;
};

// The first is the one that the build uses.
std::vector<Toolkit> findToolkits();

// The host compiler in NVCC_CCBIN or CUDAHOSTCXX. Empty if neither is set.
std::string chosenHostCompiler();

// The command that compiles for this GPU, with the user's flags and host compiler.
std::vector<std::string> nvccFor(const Toolkit& toolkit, const Gpu& gpu);

}  // namespace primer::gpu_finder
