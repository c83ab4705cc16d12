// Streams, events and callbacks.
#include <algorithm>
#include <chrono>
#include <utility>

#include "api/backlog.hpp"
#include "api/call.hpp"
#include "api/capture.hpp"
#include "api/handles.hpp"
#include "api/pauses.hpp"

using namespace primer::emulator;

namespace {

constexpr int kGreatestPriority = -5;

void createStream(Call& call, cudaStream_t* stream, unsigned flags, int priority = 0) {
    requireKnownFlags(flags <= cudaStreamNonBlocking);
    call.store(stream, newHandle<cudaStream_t>());
    const auto kind =
        flags == cudaStreamDefault ? Stream::Kind::Blocking : Stream::Kind::NonBlocking;
    machine().streams[*stream] =
        machine().order.newStream(kind, call.device.number, call.caller.site);
    machine().streams[*stream].priority = std::clamp(priority, kGreatestPriority, 0);
}

void createEvent(Call& call, cudaEvent_t* event, unsigned flags) {
    const bool keepsTime = (flags & cudaEventDisableTiming) == 0;
    requireKnownFlags(flags < (keepsTime ? 1 : 2) * cudaEventInterprocess);
    call.store(event, newHandle<cudaEvent_t>());
    machine().events[*event] = std::make_shared<Event>(Event{call.device.number, keepsTime});
}

Clock workBefore(const Event& event) {
    return event.recording ? event.recording->clock : Clock();
}

// A program must cope with either answer, so unfinished work gives "not ready" once.
bool query(const Clock& work, int device, Serial& lastQueried) {
    const Serial newest = machine().order.newestUnfinished(work);
    const bool isNew = newest > std::exchange(lastQueried, newest);
    if ((isNew && !hasSleptSinceWork()) || (newest != 0 && hasBacklog())) {
        notify(&Observer::hostWaited, true);
        return false;
    }
    Call::waitFor(work, Call::deviceNumbered(device), Call::Wait::Explicit);
    return true;
}

const Event::Recording& requireTime(cudaEvent_t handle) {
    const Event& event = *Call::event(handle);
    requireNoCapturedTime(event);
    if (event.keepsTime && event.recording) return *event.recording;
    throw Refusal{cudaErrorInvalidResourceHandle,
                  event.keepsTime ? "An event was never recorded."
                                  : "An event was created with cudaEventDisableTiming.",
                  "create both events with cudaEventCreate, and record both with cudaEventRecord."};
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
        call.stream(stream);
        if (machine().streams.erase(stream) > 0) return;
        throw Refusal{cudaErrorInvalidResourceHandle, "A default stream cannot be destroyed.",
                      "destroy only the streams that cudaStreamCreate made."};
    });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return serve([&](Call& call) {
        const Stream& queue = call.stream(stream);
        requireNotCaptured(queue);
        requireSafeForCaptures();
        Call::waitFor(machine().order.workOf(queue), Call::deviceNumbered(queue.identity.device),
                      Call::Wait::Explicit);
    });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    bool isReady = true;
    const cudaError_t error = serve([&](Call& call) {
        Stream& queue = call.stream(stream);
        requireNotCaptured(queue);
        requireSafeForCaptures();
        isReady = query(machine().order.workOf(queue), queue.identity.device, queue.lastQueried);
    });
    return isReady ? error : cudaErrorNotReady;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return serve([&](Call& call) {
        requireKnownFlags(flags == cudaEventWaitDefault);
        call.submit(call.stream(stream), WaitForEvent{Call::event(event)});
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
    return serve([&](Call&) {
        Call::event(event);
        machine().events.erase(event);
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return serve([&](Call& call) {
        Stream& queue = call.stream(stream);
        if (Call::event(event)->device != queue.identity.device) {
            throw Refusal{cudaErrorInvalidResourceHandle,
                          "The event and the stream belong to different devices.",
                          "create both while the same device is current."};
        }
        call.submit(queue, RecordEvent{Call::event(event)});
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return serve([&](Call& call) {
        Event& marker = *Call::event(event);
        marker.lastWait = {0, call.caller.site};
        requireNotCaptured(marker);
        requireSafeForCaptures();
        Call::waitFor(workBefore(marker), Call::deviceNumbered(marker.device),
                      Call::Wait::Explicit);
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    bool isReady = true;
    const cudaError_t error = serve([&](Call&) {
        Event& marker = *Call::event(event);
        requireNotCaptured(marker);
        requireSafeForCaptures();
        isReady = query(workBefore(marker), marker.device, marker.lastQueried);
    });
    return isReady ? error : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    return serve([&](Call& call) {
        requirePointer(milliseconds);
        const Event::Recording& first = requireTime(start);
        const Event::Recording& last = requireTime(stop);
        for (Event* event : {Call::event(stop).get(), Call::event(start).get()}) {
            const Clock work = workBefore(*event);
            if (machine().order.newestUnfinished(work) == 0 ||
                query(work, event->device, event->lastQueried))
                continue;
            throw Refusal{cudaErrorNotReady,
                          "The work before the event recorded at " +
                              lineOf(event == Call::event(stop).get() ? last.site : first.site) +
                              " may still be running, so there is no time yet.",
                          "call cudaEventSynchronize on the second event first."};
        }
        call.store(milliseconds,
                   std::chrono::duration<float, std::milli>(last.time - first.time).count());
    });
}
