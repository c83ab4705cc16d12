#include "model/device.hpp"

#include <cstring>

#include "emulator/variables.h"
#include "model/settings.hpp"

namespace primer::emulator {
namespace {

// The limits are those of compute capability 8.0. It has no clocks, caches or textures to report.
cudaDeviceProp describeDevice() {
    cudaDeviceProp p{};
    std::strcpy(p.name, "CPU emulator");
    p.major = 8;
    p.multiProcessorCount = 2;
    p.totalGlobalMem = settings().memoryBytes;
    p.totalConstMem = kMaxConstantBytes;
    p.sharedMemPerBlock = kMaxStaticSharedBytes;
    p.sharedMemPerBlockOptin = 163 << 10;
    p.sharedMemPerMultiprocessor = 164 << 10;
    p.memPitch = p.maxGridSize[0] = 2147483647;
    p.maxGridSize[1] = p.maxGridSize[2] = 65535;
    p.textureAlignment = 512;
    p.warpSize = warpSize;
    p.regsPerBlock = p.regsPerMultiprocessor = 65536;
    p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = 1024;
    p.maxThreadsDim[2] = 64;
    p.maxThreadsPerMultiProcessor = 2048;
    p.maxBlocksPerMultiProcessor = 32;
    p.deviceOverlap = p.asyncEngineCount = p.canMapHostMemory = p.unifiedAddressing = 1;
    p.managedMemory = p.concurrentManagedAccess = 1;
    return p;
}

}  // namespace

const cudaDeviceProp& deviceProperties() {
    static const cudaDeviceProp properties = describeDevice();
    return properties;
}

size_t Device::dynamicSharedLimit(const Kernel& kernel) const {
    const auto changed = dynamicSharedLimits.find(&kernel);
    return changed != dynamicSharedLimits.end() ? changed->second
                                                : kMaxStaticSharedBytes - kernel.staticSharedBytes;
}

Machine::Machine() {
    for (int number = 0; number < settings().devices; ++number)
        devices.push_back({number, order.newStream(Stream::Kind::Legacy, number)});
}

Machine& machine() {
    static Machine* const instance = new Machine;
    return *instance;
}

}  // namespace primer::emulator
