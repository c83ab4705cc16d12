#include "api/call.hpp"

#include "api/capture.hpp"
#include "api/work.hpp"
#include "model/call_chains.hpp"
#include "model/device_output.hpp"
#include "model/images.hpp"
#include "model/memory.hpp"
#include "timing/timeline.hpp"

namespace primer::emulator {

static bool isDefaultStreamPerThread = false;

void requireNoStickyError(const Device& device, bool isOldNews) {
    if (device.stickyError == cudaSuccess) return;
    throw Refusal{device.stickyError,
                  "A kernel failed earlier, and from then on every call returns an error.",
                  "find out why the kernel failed. Only a new process can use the device again.",
                  isOldNews};
}

// A call may come from deep inside a library, and a report may need the program's own line later.
Call::Call(Caller from)
    : caller{from.function, isObserved() ? callChains().capture(from.site) : from.site},
      device(machine().devices[currentDevice]) {
    const Image* image = imageAt(from.site);
    servesPyTorch = image != nullptr && image->isPyTorchExtension;
    raisesFaults = servesPyTorch || isInPython();
    catchCrashes();
    recoverIfFaultWasRaised();
    gpuTimeline().callBegan();
}

Call::~Call() {
    gpuTimeline().callEnded();
    raisesFaults = servesPyTorch;
    recoverIfFaultWasRaised();
}

// A library often exits when a call fails. So it hears of no error if Python will raise one.
cudaError_t Call::errorFor(const RaisedFault& fault) {
    if (servesPyTorch) throw;
    return raiseInPython(fault.what()) ? cudaSuccess : cudaErrorLaunchFailure;
}

Device& Call::deviceNumbered(int number) {
    const auto count = static_cast<int>(machine().devices.size());
    if (number >= 0 && number < count) return machine().devices[number];
    throw Refusal{cudaErrorInvalidDevice,
                  "There is no device " + std::to_string(number) + ". The last one is device " +
                      std::to_string(count - 1) + ".",
                  "number devices from 0, and ask cudaGetDeviceCount how many there are. "
                  "PRIMER_EMULATOR_DEVICES=N gives the emulator N of them."};
}

Stream& Call::stream(cudaStream_t handle) {
    if (handle == nullptr)
        handle = isDefaultStreamPerThread ? cudaStreamPerThread : cudaStreamLegacy;
    if (handle == cudaStreamLegacy) return device.legacyStream;
    if (handle != cudaStreamPerThread) return liveStreams.at(handle);
    const auto [own, isNew] =
        machine().perThreadStreams.try_emplace({std::this_thread::get_id(), device.number});
    if (isNew) own->second = machine().order.newStream(Stream::Kind::Blocking, device.number);
    return own->second;
}

void Call::submit(Stream& stream, Work work, Then then) {
    if (capture(stream, work, caller)) return;
    start(stream, {std::move(work), caller}, then);
}

void Call::start(Stream& stream, Operation description, Then then) {
    Device& on = machine().devices[stream.identity.device];
    const auto operation = std::make_shared<Operation>(std::move(description));
    machine().order.enqueue(stream, operation);
    runOrQueue(operation, then == Then::Wait);
    gpuTimeline().place(*operation);
    machine().order.follow(stream, {{}, 0, operation->clock.time});
    if (const auto* record = std::get_if<RecordEvent>(&operation->work)) {
        if (auto& recording = record->event->recording) recording->clock = operation->clock;
    }
    // PyTorch's own operators are not in a stream here, so they must find the work finished.
    if (then == Then::Wait || servesPyTorch) waitFor(operation->clock, on);
}

void Call::waitFor(const Clock& work, Device& on, Wait wait) {
    waitForBacklog();
    machine().order.hostWaits(work);
    gpuTimeline().hostWaitsUntil(work.time);
    notify(&Observer::hostWaited, wait == Wait::Explicit);
    flushDeviceOutput();
    if (on.kernelError != cudaSuccess) on.stickyError = on.kernelError;
    requireNoStickyError(on, false);
}

void Call::waitForAllOn(Device& on, Wait wait) {
    waitFor(machine().order.workOf(on.number), on, wait);
}

void Call::noteHostAccess(const void* address, size_t bytes, Access::Kind kind,
                          Access::Manner manner) const {
    const Access access{contentsAt(address), bytes, kind, manner, caller.site};
    if (Region* region = isObserved() ? memory().find(address) : nullptr)
        notify(&Observer::hostAccessed, access, region, runningCallback);
}

bool usePerThreadDefaultStream() {
    return isDefaultStreamPerThread = true;
}

}  // namespace primer::emulator
