// The likely cause of each common CUDA error, and how to fix it.
#pragma once

#include <cuda_runtime.h>

#include <string>

#include "primer/version_text.hpp"

namespace primer {

struct Advice {
    std::string cause;
    std::string cure;  // how to fix it
};

inline Advice adviceFor(cudaError_t error, int driverVersion, int runtimeVersion) {
    // Older toolkits have no names for these two.
    constexpr int kStubLibrary = 34;
    constexpr int kUnsupportedPtxVersion = 222;

    switch (static_cast<int>(error)) {
    case cudaErrorInsufficientDriver:
        if (driverVersion == 0) {
            return {"No NVIDIA driver is installed, or this container was given no GPU.",
                    "Install the driver (Ubuntu: sudo ubuntu-drivers install), or start the "
                    "container with --gpus all."};
        }
        return {"The driver is too old: it supports CUDA " + versionText(driverVersion) +
                    ", and this program was built with CUDA " + versionText(runtimeVersion) + ".",
                "Update the driver, or rebuild with an older toolkit."};
    case kStubLibrary:
        return {"The toolkit's stub libcuda, which is only for linking, was loaded as the driver.",
                "Take the stubs folder out of LD_LIBRARY_PATH."};
    case cudaErrorNoDevice:
        return {"The driver sees no GPU that this process may use.",
                "Check that CUDA_VISIBLE_DEVICES is unset or right, and that nvidia-smi lists a "
                "GPU. On a Jetson, join the groups video and render. With MIG on, create an "
                "instance. An RTX 50 card needs the open kernel module."};
    case cudaErrorInvalidDevice:
        return {"No GPU has that number.",
                "Run deviceQuery to list them. They are numbered from 0."};
    case cudaErrorMemoryAllocation:
        return {"There is not enough free memory.",
                "Use a smaller size, or stop other programs on the GPU (nvidia-smi lists them)."};
    case cudaErrorInvalidValue:
    case cudaErrorInvalidConfiguration:
        return {
            "An argument is out of range. A launch may have no blocks, or too many threads or too "
            "much shared memory per block.",
            "Check pointers and byte counts, and compare the launch with deviceQuery's limits."};
    case cudaErrorLaunchOutOfResources:
        return {"The block needs more registers than a multiprocessor has.",
                "Launch fewer threads per block."};
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:
    case cudaErrorLaunchFailure:
        return {
            "A kernel used a bad address. Launches are asynchronous, so it may be an earlier one.",
            "Run the program under compute-sanitizer, which names the line."};
    case cudaErrorLaunchTimeout:
        return {"A kernel ran too long on a GPU that also drives a display.",
                "Use a smaller size."};
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
        return {"The program contains no code for this GPU.",
                "Rebuild on this machine, or set CMAKE_CUDA_ARCHITECTURES (nvcc: -arch) to the "
                "compute capability that deviceQuery shows."};
    case kUnsupportedPtxVersion:
        return {"The program's PTX is too new for the driver to compile.",
                "Build machine code for this GPU (nvcc -arch=sm_XY), or update the driver."};
    case cudaErrorDevicesUnavailable:
        return {"The GPU is in exclusive mode, and another process holds it.",
                "Wait for that process, or choose another GPU."};
    case cudaErrorSystemNotReady:
        return {"Fabric Manager is not running, or its version is not the driver's.",
                "Install the matching nvidia-fabricmanager and start its service."};
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
        return {"The libcuda that was loaded does not match the kernel module.",
                "Reboot after a driver update, and take any compat folder off the library path."};
    case cudaErrorNotSupported:
        return {
            "This GPU or system does not support the call. On a Jetson with JetPack 6, it can also "
            "mean that you may not open /dev/dri/renderD*.",
            "Check what the call requires. On a Jetson, join the groups video and render, and log "
            "in again."};
    case cudaErrorUnknown:
        return {
            "/dev/nvidia-uvm is missing, or its module stopped working after a suspend. On a "
            "Jetson, you may lack access to the GPU's device nodes.",
            "Run: sudo modprobe -r nvidia_uvm; sudo modprobe nvidia_uvm. On a Jetson, join the "
            "groups video and render instead, and log in again."};
    default:
        return {"This call, or a kernel launched before it, failed.",
                "Look the error's name up in the CUDA Runtime API reference."};
    }
}

}  // namespace primer
