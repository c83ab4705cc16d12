// The functions that launch a kernel without <<<>>>.
#include "api/launches.hpp"

using namespace primer::emulator;

namespace {

void launchFunction(Call& call, const Launch& launch, const void* kernel, void** arguments,
                    bool isCooperative) {
    Grid grid = checkedGrid(call, launch, kernel, arguments);
    grid.isCooperative = isCooperative;
    submitGrid(call, grid, launch.stream);
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t sharedBytes, cudaStream_t stream) {
    return serve([&](Call& call) {
        launchFunction(call, {grid, block, sharedBytes, stream}, kernel, arguments, false);
    });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t sharedBytes, cudaStream_t stream) {
    return serve([&](Call& call) {
        launchFunction(call, {grid, block, sharedBytes, stream}, kernel, arguments, true);
    });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* kernel,
                                void** arguments) {
    return serve([&](Call& call) {
        requirePointer(config);
        if (config->numAttrs > 0) requirePointer(config->attrs);
        bool isCooperative = false;
        for (unsigned i = 0; i < config->numAttrs; ++i) {
            const cudaLaunchAttribute& attribute = config->attrs[i];
            if (attribute.id == cudaLaunchAttributeCooperative)
                isCooperative = attribute.val.cooperative != 0;
        }
        launchFunction(
            call, {config->gridDim, config->blockDim, config->dynamicSmemBytes, config->stream},
            kernel, arguments, isCooperative);
    });
}
