// Describes work that uses memory which earlier work may still be using, and the missing wait.
#include "checker/faults.hpp"
#include "model/device.hpp"

namespace primer::emulator::faults {
namespace {

Text nameOf(const Stream::Identity& stream) {
    if (stream.isBranchOfGraph)
        return "a branch of the graph instantiated at " + lineOf(stream.createdAt);
    const std::string kind = stream.kind == Stream::Kind::NonBlocking ? "the non-blocking" : "the";
    if (stream.createdAt != nullptr) return kind + " stream created at " + lineOf(stream.createdAt);
    const std::string name =
        stream.kind == Stream::Kind::Legacy ? "the default stream" : "a host thread's own stream";
    return machine().devices.size() > 1 ? name + " of device " + std::to_string(stream.device)
                                        : name;
}

std::string nameOf(const Operation& operation) {
    const auto* grid = std::get_if<Grid>(&operation.work);
    if (grid != nullptr) return "the kernel " + grid->kernel->name;
    return std::get_if<Callback>(&operation.work) ? "a callback" : operation.caller.function;
}

// An event in the earlier work's stream shows what the program meant to do.
std::optional<Advice> adviceOnEvents(const Operation& earlier, const Operation* later) {
    const StreamId waiter = later != nullptr ? later->stream.id : 0;
    std::optional<Advice> advice;
    for (const auto& entry : liveEvents.objects()) {
        const Event& event = *entry.second;
        if (!event.recording || event.recording->stream != earlier.stream.id) continue;
        const Text recorded = "The event recorded at " + lineOf(event.recording->site);
        const bool coversWork = earlier.isIn(event.recording->clock);
        const bool wasAwaited =
            event.lastWait && (event.lastWait->stream == waiter || event.lastWait->stream == 0);
        if (wasAwaited && coversWork) {
            return Advice{recorded + " follows that work, but the wait for it at " +
                              lineOf(event.lastWait->site) + " came before it was recorded.",
                          "call cudaEventRecord first, and wait for the event after that."};
        }
        if (wasAwaited) {
            advice = {recorded + " is waited for, but it was recorded too early: before that work.",
                      "move cudaEventRecord after " + lineOf(earlier.caller.site) + "."};
        } else if (coversWork && !advice) {
            advice = {recorded + " follows that work, but nothing here waits for it.",
                      later != nullptr
                          ? "call cudaStreamWaitEvent with this stream and that event first."
                          : "call cudaEventSynchronize on that event first."};
        }
    }
    return advice;
}

Advice adviceFor(const Operation& earlier, const Operation* later) {
    if (earlier.graphLaunch != nullptr && later == nullptr) {
        return {"The graph was launched at " + lineOf(earlier.graphLaunch) +
                    ", and that call returns before the work is done.",
                "call cudaStreamSynchronize on the launch's stream between the two."};
    }
    if (earlier.graphLaunch != nullptr && earlier.graphLaunch == later->graphLaunch &&
        (earlier.stream.isBranchOfGraph || later->stream.isBranchOfGraph)) {
        return {"Both are nodes of a graph, and neither depends on the other.",
                "add a dependency between the nodes. In a capture, put both in one stream, or join "
                "their streams with cudaEventRecord and cudaStreamWaitEvent."};
    }
    if (std::optional<Advice> advice = adviceOnEvents(earlier, later)) return *advice;
    if (later == nullptr && machine().devices.size() > 1 && earlier.stream.createdAt == nullptr) {
        return {
            "A launch returns before its work is done, and cudaDeviceSynchronize waits only for "
            "the current device.",
            "call cudaSetDevice(" + std::to_string(earlier.stream.device) +
                ") and cudaDeviceSynchronize() between the two."};
    }
    if (later == nullptr) {
        return {"A launch or an asynchronous call returns before its work is done.",
                earlier.stream.createdAt == nullptr
                    ? "call cudaDeviceSynchronize() between the two."
                    : "call cudaStreamSynchronize on that stream, or cudaDeviceSynchronize(), "
                      "between the two."};
    }
    const auto isEither = [&](Stream::Kind kind) {
        return earlier.stream.kind == kind || later->stream.kind == kind;
    };
    return {isEither(Stream::Kind::Legacy) && isEither(Stream::Kind::NonBlocking)
                ? "A non-blocking stream and the default stream do not wait for each other."
                : "Different streams do not wait for each other, so either may come first.",
            "put both in one stream, or give each stream its own memory. Or call cudaEventRecord "
            "after the first, and cudaStreamWaitEvent before the second."};
}

}  // namespace

Fault missingWait(const Access& access, const Region& region, const Operation* later,
                  const EarlierWork& earlier, const std::optional<Running>& thread) {
    const Operation& work = *earlier.operation;
    Text first = "Host code " + describe(access, region) + ".";
    if (later != nullptr) {
        first = "In " + nameOf(later->stream) + ", " + nameOf(*later) + " " +
                (std::holds_alternative<Release>(later->work) ? "frees " + region.title()
                                                              : describe(access, region)) +
                ".";
    }
    const char* verb = std::holds_alternative<Allocate>(work.work) ? " allocates"
                       : earlier.wrote                             ? " writes"
                                                                   : " reads";
    Text second = lineOf(work.caller.site) + ": in " + nameOf(work.stream) + ", " + nameOf(work) +
                  verb + " the same place";
    if (earlier.site != nullptr) second = second + " (at " + lineOf(earlier.site) + ")";
    const Advice advice = adviceFor(work, later);
    return {later == nullptr ? FaultId::MissingHostWait : FaultId::MissingStreamWait,
            callersFrom(access.site),
            {first, second + ", and may not have finished.", advice.cause},
            advice.fix,
            thread};
}

}  // namespace primer::emulator::faults
