#include "model/device.hpp"

#include <algorithm>
#include <cstring>

#include "model/settings.hpp"

namespace primer::emulator {
namespace {

// The card's limits. A device with fewer multiprocessors has a share of the L2 cache too.
cudaDeviceProp describeDevice() {
    cudaDeviceProp p{};
    std::strcpy(p.name, "CPU emulator");
    p.major = 9;
    p.multiProcessorCount = settings().multiprocessors;
    p.l2CacheSize = int64_t{card::kL2Bytes} * p.multiProcessorCount / card::kMultiprocessors;
    p.clockRate = card::kClockKilohertz;
    p.memoryClockRate = card::kMemoryClockKilohertz;
    p.memoryBusWidth = card::kMemoryBusBits;
    p.totalGlobalMem = settings().memoryBytes;
    p.totalConstMem = 64 << 10;
    p.sharedMemPerBlock = kMaxStaticSharedBytes;
    p.sharedMemPerBlockOptin = card::kSharedBytesPerBlock;
    p.sharedMemPerMultiprocessor = card::kSharedBytesPerMultiprocessor;
    p.memPitch = p.maxGridSize[0] = 2147483647;
    p.maxGridSize[1] = p.maxGridSize[2] = 65535;
    p.reservedSharedMemPerBlock = card::kReservedSharedBytes;
    p.textureAlignment = p.surfaceAlignment = 512;
    p.texturePitchAlignment = 32;
    p.maxTexture1D = p.maxTexture2D[0] = 131072;
    p.maxTexture2D[1] = 65536;
    p.warpSize = kLanes;
    p.regsPerBlock = p.regsPerMultiprocessor = card::kRegistersPerMultiprocessor;
    p.maxThreadsPerBlock = p.maxThreadsDim[0] = p.maxThreadsDim[1] = 1024;
    p.maxThreadsDim[2] = 64;
    p.maxThreadsPerMultiProcessor = card::kThreadsPerMultiprocessor;
    p.maxBlocksPerMultiProcessor = card::kBlocksPerMultiprocessor;
    p.asyncEngineCount = card::kCopyEngines;
    p.deviceOverlap = p.canMapHostMemory = p.unifiedAddressing = 1;
    p.managedMemory = p.concurrentManagedAccess = p.hostRegisterSupported = 1;
    p.clusterLaunch = p.concurrentKernels = 1;
    p.cooperativeLaunch = p.memoryPoolsSupported = p.streamPrioritiesSupported = 1;
    return p;
}

}  // namespace

const cudaDeviceProp& deviceProperties() {
    static const cudaDeviceProp properties = describeDevice();
    return properties;
}

int BlockLimits::least() const {
    return std::min({byThreads, bySharedMemory, deviceProperties().maxBlocksPerMultiProcessor});
}

BlockLimits blockLimitsFor(int threads, size_t sharedBytes) {
    const cudaDeviceProp& p = deviceProperties();
    const int warps = (threads - 1) / p.warpSize + 1;
    const size_t takenBytes = p.reservedSharedMemPerBlock + sharedBytes;
    return {p.maxThreadsPerMultiProcessor / p.warpSize / warps,
            static_cast<int>(p.sharedMemPerMultiprocessor / takenBytes)};
}

size_t Device::dynamicSharedLimit(const Kernel& kernel) const {
    const auto changed = dynamicSharedLimits.find(&kernel);
    return changed != dynamicSharedLimits.end() ? changed->second
                                                : kMaxStaticSharedBytes - kernel.staticSharedBytes;
}

int Device::blocksPerMultiprocessor(const Kernel& kernel, int threads, size_t dynamicBytes) const {
    const cudaDeviceProp& p = deviceProperties();
    if (threads > p.maxThreadsPerBlock || dynamicBytes > dynamicSharedLimit(kernel)) return 0;
    return blockLimitsFor(threads, kernel.staticSharedBytes + dynamicBytes).least();
}

Machine::Machine() {
    for (int number = 0; number < settings().devices; ++number)
        devices.push_back({number, order.newStream(Stream::Kind::Legacy, number)});
}

}  // namespace primer::emulator
