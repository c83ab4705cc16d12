// The functions that launch a kernel. clang turns kernel<<<sizes>>>(arguments) into a push of the
// sizes and a call of a stub. The stub pops the sizes, and calls cudaLaunchKernel.
#include <array>
#include <utility>

#include "api/launches.hpp"
#include "emulator/checks.h"
#include "model/fault.hpp"

using namespace primer::emulator;

namespace {

// Working out a launch's arguments may launch other kernels. A plain array, because kernels are
// launched from static destructors too.
struct PushedLaunch {
    Launch sizes;
    Site site;
};
constexpr size_t kMostPushedLaunches = 64;
thread_local std::array<PushedLaunch, kMostPushedLaunches> pushedLaunches;
thread_local size_t pushedCount = 0;
thread_local Site poppedSite = nullptr;

void launchFunction(Call& call, const Launch& launch, const void* kernel, void** arguments,
                    bool isCooperative) {
    Grid grid = checkedGrid(call, launch, kernel, arguments);
    grid.isCooperative = isCooperative;
    submitGrid(call, grid, launch.stream);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes,
                                     cudaStream_t stream) {
    pushedLaunches[pushedCount++ % kMostPushedLaunches] = {{grid, block, sharedBytes, stream},
                                                           __builtin_return_address(0)};
    return 0;
}

extern "C" unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes,
                                               cudaStream_t* stream) {
    if (pushedCount == 0) {
        const Unwatched unwatched;
        reportAndEnd({FaultId::KernelCalledWithoutLaunch,
                      callersFrom(nullptr),
                      {"The kernel was called without <<<blocks, threads>>>."},
                      "put the launch's sizes between the kernel's name and its arguments."});
    }
    const auto& [sizes, site] = pushedLaunches[--pushedCount % kMostPushedLaunches];
    *grid = sizes.grid;
    *block = sizes.block;
    *sharedBytes = sizes.sharedBytes;
    *stream = sizes.stream;
    poppedSite = site;
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             size_t sharedBytes, cudaStream_t stream) {
    const auto launch = [&](Call& call) {
        launchFunction(call, {grid, block, sharedBytes, stream}, kernel, arguments, false);
    };
    if (poppedSite == nullptr) return serve(launch);
    const cudaError_t error = serve(launch, {"the launch", std::exchange(poppedSite, nullptr)});
    resultIgnored();  // <<<>>> has no result: only cudaGetLastError can tell
    return error;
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
