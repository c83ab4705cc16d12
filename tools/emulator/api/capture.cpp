#include "api/capture.hpp"

#include <list>

#include "api/call.hpp"

namespace primer::emulator {

struct Capture {
    Stream::Identity origin;
    Site beganAt;
    cudaStreamCaptureMode mode;
    std::thread::id thread = std::this_thread::get_id();
    Graph graph{};
    bool hasBlockingStream = false;
    bool isRuined = false;
};

// When a capture ends, the streams and events that point into it are free again.
struct CapturePoint {
    std::weak_ptr<Capture> capture;
    Graph::Numbers after;
};

namespace {

constexpr const char* kRecordOutside = "record it outside the capture, around cudaGraphLaunch.";

auto& captures() {
    return lasting<std::list<std::shared_ptr<Capture>>>();
}

std::shared_ptr<Capture> captureOf(const std::shared_ptr<CapturePoint>& point) {
    return point ? point->capture.lock() : nullptr;
}

Text nameOf(const Capture& capture) {
    return "the capture that began at " + lineOf(capture.beganAt);
}

[[noreturn]] void ruin(Capture& capture, cudaError_t error, const char* cause, const char* fix) {
    capture.isRuined = true;
    throw Refusal{error,
                  cause + (" " + nameOf(capture)) +
                      ". Captured work is only recorded, and runs when the graph is launched.",
                  fix};
}

void requireIntact(const Capture& capture) {
    if (!capture.isRuined) return;
    throw Refusal{cudaErrorStreamCaptureInvalidated,
                  "An earlier call failed during " + nameOf(capture) + ".",
                  "test the result of every call in the capture."};
}

void join(Stream& stream, const std::shared_ptr<Capture>& capture) {
    stream.captured = std::make_shared<CapturePoint>(CapturePoint{capture, {}});
    if (stream.identity.kind == Stream::Kind::Blocking) capture->hasBlockingStream = true;
}

void requireIndependentOfCaptures(const Stream& stream) {
    if (stream.identity.kind != Stream::Kind::Legacy) return;
    for (const auto& capture : captures()) {
        if (!capture->hasBlockingStream || capture->origin.device != stream.identity.device)
            continue;
        ruin(*capture, cudaErrorStreamCaptureImplicit,
             "The call uses the default stream, which would have to wait for",
             "give the call the captured stream: as a launch's fourth value, or through a function "
             "such as cudaMemcpyAsync.");
    }
}

void requireUsable(const Event& event) {
    require(!event.captured || event.recording || captureOf(event.captured),
            "The event was recorded in a capture. There it only orders the graph's nodes, and a "
            "launch does not record it again.",
            kRecordOutside);
}

// Waiting for a captured event makes the stream a part of that capture.
void captureWait(Stream& stream, const Event& event) {
    const std::shared_ptr<Capture> own = captureOf(stream.captured);
    const std::shared_ptr<Capture> other = captureOf(event.captured);
    if (!other) {
        if (!event.recording) return;
        ruin(*own, cudaErrorStreamCaptureIsolation, "The event was recorded outside",
             "record it in a captured stream, or wait for it before the capture begins.");
    }
    if (own && own != other) {
        other->isRuined = true;
        ruin(*own, cudaErrorStreamCaptureMerge, "The event belongs to another capture than",
             "begin only one capture. Other streams join it when they wait for its events.");
    }
    if (stream.identity.kind == Stream::Kind::Legacy)
        ruin(*other, cudaErrorStreamCaptureImplicit, "The default stream cannot join",
             "use a stream from cudaStreamCreate.");
    if (!own) join(stream, other);
    stream.captured->after.insert(event.captured->after.begin(), event.captured->after.end());
}

Graph endCapture(const Stream& stream) {
    const std::shared_ptr<Capture> capture = captureOf(stream.captured);
    require(capture != nullptr, "The stream is not being captured.",
            "call cudaStreamBeginCapture on it first.", cudaErrorIllegalState);
    if (capture->origin.id != stream.identity.id)
        ruin(*capture, cudaErrorStreamCaptureUnmatched, "This stream only joined",
             "end the capture in the stream where it began.");
    captures().remove(capture);
    notify(&Observer::captureEnded, capture->graph);
    requireIntact(*capture);
    const std::vector<Graph::Node>& nodes = capture->graph.nodes;
    Graph::Numbers awaited = stream.captured->after;
    for (const Graph::Node& node : nodes) awaited.insert(node.after.begin(), node.after.end());
    for (size_t number = 0; number < nodes.size(); ++number) {
        if (awaited.count(number) > 0) continue;
        throw Refusal{cudaErrorStreamCaptureUnjoined,
                      "The work given at " + lineOf(nodes[number].caller.site) +
                          " is in another stream, and this one has not waited for it.",
                      "record an event after that work, and wait for it in this stream with "
                      "cudaStreamWaitEvent."};
    }
    return capture->graph;
}

}  // namespace

bool capture(Stream& stream, const Work& work, const Caller& caller) {
    const std::shared_ptr<Capture> own = captureOf(stream.captured);
    if (own) requireIntact(*own);
    requireIndependentOfCaptures(stream);
    if (const auto* record = std::get_if<RecordEvent>(&work)) {
        record->event->captured = own ? std::make_shared<CapturePoint>(*stream.captured) : nullptr;
        if (own) record->event->recording.reset();
        return own != nullptr;
    }
    const auto* wait = std::get_if<WaitForEvent>(&work);
    if (wait != nullptr) requireUsable(*wait->event);
    if (wait != nullptr && (own || captureOf(wait->event->captured))) {
        captureWait(stream, *wait->event);
        return true;
    }
    if (!own) return false;
    if (std::holds_alternative<Allocate>(work) || std::holds_alternative<Release>(work))
        stop("error: the emulator does not support " + std::string(caller.function) +
             " in a graph\n");
    notify(&Observer::nodeAdded, work);
    own->graph.nodes.push_back({caller, stream.captured->after, work});
    stream.captured->after = {own->graph.nodes.size() - 1};
    return true;
}

void requireNotCaptured(const Stream& stream) {
    requireIndependentOfCaptures(stream);
    if (const std::shared_ptr<Capture> own = captureOf(stream.captured))
        ruin(*own, cudaErrorStreamCaptureUnsupported, "The stream is part of",
             "move this call after cudaStreamEndCapture.");
}

void requireNotCaptured(const Event& event) {
    if (const std::shared_ptr<Capture> own = captureOf(event.captured))
        ruin(*own, cudaErrorCapturedEvent, "The event was recorded in", kRecordOutside);
    requireUsable(event);
}

void requireNoCapturedTime(const Event& event) {
    requireUsable(event);
    if (const std::shared_ptr<Capture> own = captureOf(event.captured)) {
        throw Refusal{cudaErrorCapturedEvent,
                      "An event was recorded in " + nameOf(*own) + ", so it has no time.",
                      kRecordOutside};
    }
}

void ruinCaptureOf(const Stream& stream) {
    if (const std::shared_ptr<Capture> own = captureOf(stream.captured)) own->isRuined = true;
}

void requireNoCaptureOn(const Device& device) {
    for (const auto& capture : captures()) {
        if (capture->origin.device == device.number)
            ruin(*capture, cudaErrorStreamCaptureUnsupported, "The call would have to wait for",
                 "move this call after cudaStreamEndCapture.");
    }
}

void requireSafeForCaptures() {
    for (const auto& capture : captures()) {
        if (capture->mode == cudaStreamCaptureModeRelaxed ||
            (capture->mode == cudaStreamCaptureModeThreadLocal &&
             capture->thread != std::this_thread::get_id()))
            continue;
        ruin(*capture, cudaErrorStreamCaptureUnsupported, "The call is not allowed during",
             "move this call before cudaStreamBeginCapture, or after cudaStreamEndCapture.");
    }
}

}  // namespace primer::emulator

using namespace primer::emulator;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    return serve([&](Call& call) {
        requireKnownFlags(mode <= cudaStreamCaptureModeRelaxed);
        Stream& origin = call.stream(stream);
        require(origin.identity.kind != Stream::Kind::Legacy,
                "The default stream cannot be captured.", "use a stream from cudaStreamCreate.",
                cudaErrorStreamCaptureUnsupported);
        require(!captureOf(origin.captured), "The stream is being captured already.",
                "call cudaStreamEndCapture first.", cudaErrorIllegalState);
        join(origin, captures().emplace_back(new Capture{origin.identity, call.caller.site, mode}));
        notify(&Observer::captureBegan, call.caller.site);
    });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
    return serve([&](Call& call) {
        if (graph != nullptr) call.store(graph, nullptr);
        Graph captured = endCapture(call.stream(stream));
        if (graph != nullptr) *graph = adoptGraph(std::move(captured));
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
    return serve([&](Call& call) {
        const std::shared_ptr<Capture> own = captureOf(call.stream(stream).captured);
        call.store(status, !own            ? cudaStreamCaptureStatusNone
                           : own->isRuined ? cudaStreamCaptureStatusInvalidated
                                           : cudaStreamCaptureStatusActive);
    });
}
