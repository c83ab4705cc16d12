// Choosing, setting up and resetting a device.
#include "api/call.hpp"
#include "api/capture.hpp"
#include "api/work.hpp"
#include "model/device_output.hpp"
#include "model/memory.hpp"
#include "model/variables.hpp"

using namespace primer::emulator;

namespace {

template <typename Map, typename Test>
void eraseIf(Map& map, Test test) {
    for (auto entry = map.begin(); entry != map.end();)
        entry = test(entry->second) ? map.erase(entry) : std::next(entry);
}

void reset(Call& call) {
    Device& device = call.device;
    waitForBacklog();
    machine().order.hostWaits(machine().order.workOf(device.number));
    flushDeviceOutput();
    notify(&Observer::resetting, device.number);
    memory().releaseAllOn(device.number, call.caller.site);
    restoreFirstValues(device.number);
    eraseIf(liveStreams.objects(),
            [&](const Stream& stream) { return stream.identity.device == device.number; });
    eraseIf(liveEvents.objects(),
            [&](const auto& event) { return event->device == device.number; });

    const bool hasFailed = device.kernelError != cudaSuccess || device.stickyError != cudaSuccess;
    device = {device.number, device.legacyStream};
    if (hasFailed) device.stickyError = cudaErrorDevicesUnavailable;
}

void synchronise(Call& call) {
    requireNoCaptureOn(call.device);
    Call::waitForAllOn(call.device, Call::Wait::Explicit);
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
    return serveAlways([&](Call& call) { call.store(count, machine().devices.size()); });
}

cudaError_t cudaGetDevice(int* device) {
    return serveAlways([&](Call& call) { call.store(device, call.device.number); });
}

cudaError_t cudaSetDevice(int device) {
    return serveAlways([&](Call&) { currentDevice = Call::deviceNumbered(device).number; });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
    return serveAlways([&](Call& call) {
        requirePointer(wanted);
        call.store(device, 0);
    });
}

cudaError_t cudaDriverGetVersion(int* version) {
    return serveAlways([&](Call& call) { call.store(version, CUDART_VERSION); });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return serveAlways([&](Call& call) { call.store(version, CUDART_VERSION); });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
    return serve([&](Call&) {
        const unsigned schedule = flags & ~(cudaDeviceMapHost | cudaDeviceLmemResizeToMax);
        requireKnownFlags(schedule <= cudaDeviceScheduleYield ||
                          schedule == cudaDeviceScheduleBlockingSync);
    });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
    return serve([&](Call&) { requireKnownFlags(preference <= cudaFuncCachePreferEqual); });
}

// Only Kepler cards could change the size of a bank.
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
    return serve([&](Call& call) { call.store(banks, cudaSharedMemBankSizeFourByte); });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
    return serve([&](Call&) { requireKnownFlags(banks <= cudaSharedMemBankSizeEightByte); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return serve([&](Call& call) {
        requireKnownFlags(call.device.limits.count(limit) > 0);
        call.store(value, call.device.limits[limit]);
    });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return serve([&](Call& call) {
        requireKnownFlags(call.device.limits.count(limit) > 0);
        require(limit != cudaLimitMallocHeapSize || !call.device.hasUsedHeap,
                "A kernel has already called malloc, so the heap's size is fixed.",
                "set the limit before the first launch.");
        Call::waitForAllOn(call.device);
        call.device.limits[limit] = limit == cudaLimitStackSize ? (value + 15) / 16 * 16 : value;
    });
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccess, int device, int peer) {
    return serveAlways([&](Call& call) {
        call.store(canAccess, &Call::deviceNumbered(device) != &Call::deviceNumbered(peer));
    });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
    return serve([&](Call& call) {
        requireKnownFlags(flags == 0);
        require(&Call::deviceNumbered(peer) != &call.device,
                "The peer is the current device itself.",
                "select one device with cudaSetDevice, and pass the other's number.",
                cudaErrorPeerAccessUnsupported);
        require(call.device.peers.insert(peer).second, "Access is enabled already.",
                "enable it once for each pair and direction.", cudaErrorPeerAccessAlreadyEnabled);
    });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
    return serve([&](Call& call) {
        if (call.device.peers.erase(Call::deviceNumbered(peer).number) > 0) return;
        throw Refusal{cudaErrorPeerAccessNotEnabled, "The current device has no access to disable.",
                      "select the device that enabled it with cudaSetDevice."};
    });
}

// clang-format off
cudaError_t cudaDeviceSynchronize() { return serve(synchronise); }
cudaError_t cudaThreadSynchronize() { return serve(synchronise); }
cudaError_t cudaDeviceReset() { return serveAlways(reset); }
cudaError_t cudaThreadExit() { return serveAlways(reset); }
cudaError_t cudaCtxResetPersistingL2Cache() { return serve([](Call&) {}); }
cudaError_t cudaProfilerStart() { return serve([](Call&) {}); }
cudaError_t cudaProfilerStop() { return serve([](Call&) {}); }
// clang-format on
