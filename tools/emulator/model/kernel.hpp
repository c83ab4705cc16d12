// A __global__ function, and the sizes of a launch of it.
#pragma once

#include <string>
#include <vector>

#include "emulator/api_types.h"
#include "model/text.hpp"

namespace primer::emulator {

class EmbeddedModule;
struct Image;

namespace ptx {
struct Program;
}

constexpr size_t kMaxStaticSharedBytes = 48 << 10;

// There is one for each kernel, and its address identifies it.
struct Kernel {
    struct Parameter {
        size_t offset;
        size_t bytes;
    };

    std::string name;       // "scale"
    std::string signature;  // "void ops::scale<4>(float*, int)"
    std::vector<Parameter> parameters;
    int maxThreads;
    int architecture;          // 80 for sm_80
    size_t staticSharedBytes;  // with those of the functions that it calls
    const ptx::Program* program;
    dim3 cluster;                  // from __cluster_dims__; all 0 without it
    const Image* image = nullptr;  // the program or the library that it is in
    EmbeddedModule* module = nullptr;
};

// What stands between <<< and >>>.
struct Launch {
    dim3 grid;
    dim3 block;
    size_t sharedBytes = 0;
    cudaStream_t stream = nullptr;
    dim3 cluster{0, 0, 0};  // only cudaLaunchKernelEx can give this
    bool isCooperative = false;
};

}  // namespace primer::emulator
