#include "api/launches.hpp"

#include "api/capture.hpp"
#include "engine/kernels.hpp"
#include "model/running.hpp"

namespace primer::emulator {
namespace {

using std::to_string;

std::string textOf(dim3 shape) {
    if (shape.y == 1 && shape.z == 1) return to_string(shape.x);
    return to_string(shape.x) + " x " + to_string(shape.y) +
           (shape.z == 1 ? "" : " x " + to_string(shape.z));
}

bool isWithin(dim3 shape, const int (&most)[3]) {
    return shape.x <= unsigned(most[0]) && shape.y <= unsigned(most[1]) &&
           shape.z <= unsigned(most[2]);
}

std::optional<Refusal> whyNotLegal(const Launch& launch, const Kernel& kernel,
                                   const Device& device) {
    const auto refusal = [&](const std::string& cause, const char* fix) {
        return Refusal{cudaErrorInvalidValue,
                       "It asks for " + textOf(launch.grid) + " blocks of " + textOf(launch.block) +
                           " threads. " + cause,
                       fix};
    };
    const cudaDeviceProp& limits = deviceProperties();
    const auto isEmpty = [](dim3 shape) { return shape.x == 0 || shape.y == 0 || shape.z == 0; };
    if (isEmpty(launch.grid) || isEmpty(launch.block)) {
        return refusal("A launch needs at least one of each.",
                       "round the number of blocks up, as (n + threads - 1) / threads, and launch "
                       "nothing when there is no data.");
    }
    if (!isWithin(launch.block, limits.maxThreadsDim) || volumeOf(launch.block) > kMaxThreads) {
        return refusal("That is too many threads: a block holds at most 1024, and 64 along z.",
                       "use more blocks of fewer threads, such as 256. The number of blocks comes "
                       "first in <<<blocks, threads>>>.");
    }
    if (!isWithin(launch.grid, limits.maxGridSize)) {
        return refusal("A grid has at most 2147483647 blocks along x, and 65535 along y and z.",
                       "put the long side along x, and check that no size is negative.");
    }
    if (volumeOf(launch.block) > static_cast<uint64_t>(kernel.maxThreads)) {
        return refusal("The kernel's __launch_bounds__ allow " + to_string(kernel.maxThreads) + ".",
                       "launch smaller blocks, or raise the bound.");
    }
    if (launch.sharedBytes > device.dynamicSharedLimit(kernel)) {
        return refusal("It also asks for " + to_string(launch.sharedBytes) +
                           " bytes of dynamic shared memory. Beside its " +
                           to_string(kernel.staticSharedBytes) + " static bytes, it may have " +
                           to_string(device.dynamicSharedLimit(kernel)) + ".",
                       "keep the two within 48 KiB together, or raise this kernel's limit with "
                       "cudaFuncSetAttribute.");
    }
    return std::nullopt;
}

// The emulated device is tiny. A program that did not ask how many blocks fit was written for a
// real one, so it may have as many as fit on an H100.
void requireRoomForAllBlocks(const Grid& grid, const Device& device) {
    const uint64_t multiprocessors =
        device.wasAskedForOccupancy ? deviceProperties().multiProcessorCount : 132;
    const uint64_t most =
        multiprocessors * device.blocksPerMultiprocessor(*grid.kernel,
                                                         static_cast<int>(volumeOf(grid.threads)),
                                                         grid.dynamicSharedBytes);
    if (volumeOf(grid.blocks) <= most) return;
    throw Refusal{cudaErrorCooperativeLaunchTooLarge,
                  "All " + textOf(grid.blocks) + " blocks must run at once, but only " +
                      to_string(most) + " fit on " + to_string(multiprocessors) +
                      " multiprocessors.",
                  "launch at most multiProcessorCount times the result of "
                  "cudaOccupancyMaxActiveBlocksPerMultiprocessor, and give each thread a loop."};
}

}  // namespace

const Kernel& kernelAt(const void* function) {
    if (const Kernel* kernel = findKernel(function)) return *kernel;
    throw Refusal{cudaErrorInvalidDeviceFunction, "The function is not a kernel.",
                  "pass a function that is marked __global__."};
}

Grid checkedGrid(Call& call, const Launch& launch, const void* function, void** values) {
    const Kernel& kernel = kernelAt(function);
    call.launchedKernel = &kernel;
    for (size_t i = 0; i < kernel.parameters.size(); ++i) {
        requirePointer(static_cast<const void*>(values));
        requirePointer(values[i]);
    }
    if (const std::optional<Refusal> refusal = whyNotLegal(launch, kernel, call.device)) {
        notify(&Observer::launchRefused, launch, *refusal);
        ruinCaptureOf(call.stream(launch.stream));
        throw Refusal(*refusal);
    }
    return {&kernel, launch.grid, launch.block, launch.sharedBytes, {kernel, values}};
}

void submitGrid(Call& call, const Grid& grid, cudaStream_t handle) {
    if (grid.isCooperative) requireRoomForAllBlocks(grid, call.device);
    Stream& stream = call.stream(handle);
    if (stream.identity.device != call.device.number) {
        throw Refusal{cudaErrorInvalidResourceHandle, "The stream belongs to another device.",
                      "select the stream's device with cudaSetDevice before the launch."};
    }
    call.submit(stream, grid);
}

}  // namespace primer::emulator
