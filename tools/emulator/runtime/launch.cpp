// Checks a launch against the device's limits, and runs its blocks one after another.
#include <array>
#include <csignal>

#include "runtime/device.hpp"
#include "runtime/messages.hpp"
#include "runtime/observer.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {
namespace {

thread_local Launch* innermostLaunch = nullptr;

// Every `extern __shared__` array is this one region, resized for each launch.
Region& dynamicShared() {
    static Region& region = *memory().find(
        sharedVariable("extern __shared__", deviceProperties().sharedMemPerBlockOptin));
    return region;
}

bool isWithin(dim3 shape, const int (&most)[3]) {
    const auto fits = [](unsigned side, int limit) {
        return side >= 1 && side <= static_cast<unsigned>(limit);
    };
    return fits(shape.x, most[0]) && fits(shape.y, most[1]) && fits(shape.z, most[2]);
}

bool isLegal(const Launch& launch, const Kernel& kernel) {
    const cudaDeviceProp& device = deviceProperties();
    const auto threads = static_cast<int>(launch.block.x * launch.block.y * launch.block.z);
    return isWithin(launch.grid, device.maxGridSize) &&
           isWithin(launch.block, device.maxThreadsDim) && threads <= device.maxThreadsPerBlock &&
           threads <= kernel.maxThreads && launch.sharedBytes <= dynamicSharedLimit();
}

void reportCrash(int signalNumber) {
    if (!inKernel()) {
        std::signal(signalNumber, SIG_DFL);
        std::raise(signalNumber);
        return;
    }
    notify(&Observer::threadPaused, false);  // the checker may already know the cause
    if (signalNumber == SIGFPE) {
        reportFault(currentLine(nullptr), "integer division by zero",
                    {"A GPU would carry on with a meaningless value."}, "test the divisor first.");
    }
    reportFault(
        currentLine(nullptr), "illegal memory access",
        {"The address is invalid or misaligned, or the thread's 1 MiB of stack is used up."},
        "build with cpu-nvcc --check, which says more.");
}

// On a stack of its own, because the fault may be that the thread's is full.
bool catchCrashes() {
    constexpr size_t kStackBytes = 1 << 20;
    const stack_t stack{mapZeroed(kStackBytes), 0, kStackBytes};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_handler = reportCrash;
    action.sa_flags = SA_ONSTACK;
    for (const int signalNumber : {SIGSEGV, SIGBUS, SIGFPE})
        sigaction(signalNumber, &action, nullptr);
    return true;
}

void runBlocks(const Launch& launch, const Kernel& kernel) {
    gridDim = launch.grid;
    blockDim = launch.block;
    dynamicShared().bytes = launch.sharedBytes;
    running = {&kernel, &launch};
    notify(&Observer::launchBegan);
    for (unsigned z = 0; z < gridDim.z; ++z) {
        for (unsigned y = 0; y < gridDim.y; ++y) {
            for (unsigned x = 0; x < gridDim.x && !kernelHasFailed(); ++x, ++running.block) {
                blockIdx = {x, y, z};
                runBlock();
            }
        }
    }
    running = {};
}

}  // namespace

Launch::Launch(dim3 gridShape, dim3 blockShape, size_t dynamicSharedBytes, cudaStream_t inStream)
    : grid(gridShape),
      block(blockShape),
      sharedBytes(dynamicSharedBytes),
      stream(inStream),
      site(__builtin_return_address(0)),
      outer_(innermostLaunch) {
    innermostLaunch = this;
}

Launch::~Launch() {
    innermostLaunch = outer_;
}

void* dynamicSharedMemory() {
    return dynamicShared().start;
}

void runGrid(const Kernel& kernel) {
    const DeviceLock lock;
    [[maybe_unused]] static const bool catching = catchCrashes();
    if (innermostLaunch == nullptr || inKernel()) {
        reportFault(currentLine(nullptr), "kernel called without a launch",
                    {"The kernel " + std::string(kernel.name) +
                     " was called without <<<blocks, threads>>>."},
                    "put the launch's sizes between the kernel's name and its arguments.");
    }
    if (!isLegal(*innermostLaunch, kernel)) {
        notify(&Observer::launchRefused, *innermostLaunch);
        finishCall(cudaErrorInvalidValue);
    } else if (!isValidStream(innermostLaunch->stream)) {
        finishCall(cudaErrorInvalidResourceHandle);
    } else if (!kernelHasFailed()) {
        runBlocks(*innermostLaunch, kernel);
    }
}

}  // namespace primer::emulator
