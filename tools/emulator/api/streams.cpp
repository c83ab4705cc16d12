// Streams, events and callbacks.
#include <algorithm>
#include <cstdio>

#include "api/call.hpp"
#include "api/capture.hpp"
#include "api/work.hpp"
#include "timing/launch_sample.hpp"

using namespace primer::emulator;

namespace {

constexpr int kGreatestPriority = -5;

void createStream(Call& call, cudaStream_t* stream, unsigned flags, int priority = 0) {
    requireKnownFlags(flags <= cudaStreamNonBlocking);
    const auto kind =
        flags == cudaStreamDefault ? Stream::Kind::Blocking : Stream::Kind::NonBlocking;
    Stream made = machine().order.newStream(kind, call.device.number, call.caller.site);
    made.priority = std::clamp(priority, kGreatestPriority, 0);
    call.store(stream, liveStreams.add(made));
}

void createEvent(Call& call, cudaEvent_t* event, unsigned flags) {
    const bool keepsTime = (flags & cudaEventDisableTiming) == 0;
    requireKnownFlags(flags < (keepsTime ? 1 : 2) * cudaEventInterprocess);
    if (keepsTime) beginEstimating();
    call.store(event,
               liveEvents.add(std::make_shared<Event>(Event{call.device.number, keepsTime})));
}

// The work that the host can wait for, or ask about, through a stream or an event.
struct Awaited {
    Clock work;
    int device;
    Serial& lastQueried;

    void wait() const { Call::waitFor(work, Call::deviceNumbered(device), Call::Wait::Explicit); }

    // A program must cope with either answer, so unfinished work gives "not ready" once.
    bool isReady() const {
        const Serial newest = machine().order.isFinished(work) ? 0 : work.newest;
        const bool isNew = newest > std::exchange(lastQueried, newest);
        if ((isNew && !hasSleptSinceWork()) || (newest != 0 && hasBacklog())) {
            notify(&Observer::hostWaited, true);
            return false;
        }
        wait();
        return true;
    }
};

Awaited workIn(Stream& stream) {
    requireNotCaptured(stream);
    requireSafeForCaptures();
    return {machine().order.workOf(stream), stream.identity.device, stream.lastQueried};
}

Awaited workBefore(Event& event) {
    requireNotCaptured(event);
    requireSafeForCaptures();
    return {event.recording ? event.recording->clock : Clock(), event.device, event.lastQueried};
}

const Event::Recording& requireTime(cudaEvent_t handle) {
    const Event& event = *liveEvents.at(handle);
    requireNoCapturedTime(event);
    if (event.keepsTime && event.recording) return *event.recording;
    throw Refusal{cudaErrorInvalidResourceHandle,
                  event.keepsTime ? "An event was never recorded."
                                  : "An event was created with cudaEventDisableTiming.",
                  "create both events with cudaEventCreate, and record both with cudaEventRecord."};
}

void requireFinished(Event& event, const Event::Recording& recording) {
    if (machine().order.isFinished(recording.clock)) return;
    if (Awaited{recording.clock, event.device, event.lastQueried}.isReady()) return;
    refuse("The work before the event recorded at " + lineOf(recording.site) +
               " may still be running, so there is no time yet.",
           "call cudaEventSynchronize on the second event first.", cudaErrorNotReady);
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return serve([&](Call& call) { createStream(call, stream, cudaStreamDefault); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return serve([&](Call& call) { createStream(call, stream, flags); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return serve([&](Call& call) { createStream(call, stream, flags, priority); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    return serve([&](Call& call) {
        if (least != nullptr) call.store(least, 0);
        if (greatest != nullptr) call.store(greatest, kGreatestPriority);
    });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
    return serve([&](Call& call) {
        const bool isBlocking = call.stream(stream).identity.kind != Stream::Kind::NonBlocking;
        call.store(flags, isBlocking ? cudaStreamDefault : cudaStreamNonBlocking);
    });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
    return serve([&](Call& call) { call.store(priority, call.stream(stream).priority); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
    return serve([&](Call& call) { call.store(device, call.stream(stream).identity.device); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
    return serve([&](Call& call) { call.store(id, call.stream(stream).identity.id); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                   const cudaStreamAttrValue* value) {
    return serve([&](Call& call) {
        call.stream(stream);
        requirePointer(value);
        requireKnownFlags(attribute != cudaLaunchAttributeCooperative);
    });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return serve([&](Call& call) {
        require(call.stream(stream).identity.createdAt != nullptr,
                "A default stream cannot be destroyed.",
                "destroy only the streams that cudaStreamCreate made.",
                cudaErrorInvalidResourceHandle);
        liveStreams.remove(stream);
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return serve([&](Call& call) { workIn(call.stream(stream)).wait(); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    bool isReady = true;
    const auto error = serve([&](Call& call) { isReady = workIn(call.stream(stream)).isReady(); });
    return isReady ? error : cudaErrorNotReady;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return serve([&](Call& call) {
        requireKnownFlags(flags == cudaEventWaitDefault);
        call.submit(call.stream(stream), WaitForEvent{liveEvents.at(event)});
    });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
    return serve([&](Call& call) {
        requirePointer(reinterpret_cast<const void*>(callback));
        requireKnownFlags(flags == 0);
        requireNotCaptured(call.stream(stream));
        call.submit(call.stream(stream),
                    Callback{[=](cudaError_t status) { callback(stream, status, data); }});
    });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return serve([&](Call& call) {
        requirePointer(reinterpret_cast<const void*>(function));
        call.submit(call.stream(stream), Callback::of(function, data));
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags) {
    return serve([&](Call& call) { createEvent(call, event, flags); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
    return serve([&](Call& call) { createEvent(call, event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return serve([&](Call&) { liveEvents.remove(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return serve([&](Call& call) {
        Stream& queue = call.stream(stream);
        require(liveEvents.at(event)->device == queue.identity.device,
                "The event and the stream belong to different devices.",
                "create both while the same device is current.", cudaErrorInvalidResourceHandle);
        call.submit(queue, RecordEvent{liveEvents.at(event)});
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return serve([&](Call& call) {
        liveEvents.at(event)->lastWait = {0, call.caller.site};
        workBefore(*liveEvents.at(event)).wait();
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    bool isReady = true;
    const auto error = serve([&](Call&) { isReady = workBefore(*liveEvents.at(event)).isReady(); });
    return isReady ? error : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    return serve([&](Call& call) {
        requirePointer(milliseconds);
        const Event::Recording& first = requireTime(start);
        const Event::Recording& last = requireTime(stop);
        requireFinished(*liveEvents.at(stop), last);
        requireFinished(*liveEvents.at(start), first);
        call.store(milliseconds, static_cast<float>((last.clock.time - first.clock.time) / 1e3));
        static bool hasSaid = false;
        if (!std::exchange(hasSaid, true))
            std::fputs(
                "note: the times between CUDA events are estimates for an H100, and not "
                "measurements.\n",
                stderr);
    });
}
