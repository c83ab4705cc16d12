#include "timing/timeline.hpp"

#include <sys/resource.h>

#include "model/card.hpp"
#include "model/memory.hpp"
#include "timing/launch_sample.hpp"

namespace primer::emulator {
namespace {

using Microseconds = std::chrono::duration<double, std::micro>;

// A shorter pause between two calls is left out, so that estimates do not vary from run to run.
constexpr double kLongPause = 200;

double bytesIn(const Box& box) {
    return static_cast<double>(box.width * box.height * box.depth);
}

// A library's kernels are taken to reach the card's best rates.
double microsecondsOf(const Routine& routine) {
    std::array<double, 2> bytes{};
    for (const Routine::Area& area : routine.reads) bytes[0] += bytesIn(area.box);
    for (const Routine::Area& area : routine.writes) bytes[1] += bytesIn(area.box);
    const double cyclesPerFlop = routine.usesTensorCores ? card::kMma.cycles / kFlopsPerMma
                                                         : card::kFloat.cycles / (2 * kLanes);
    const double arithmetic =
        routine.flops * cyclesPerFlop / card::kMultiprocessors / card::kClockKilohertz * 1e3;
    return arithmetic + microsecondsToMove(bytes[0], bytes[1]);
}

}  // namespace

GpuTimeline::ThreadUse::ThreadUse() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    microseconds = 1e6 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e3;
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    sleeps = usage.ru_nvcsw;
}

// A busy machine takes the core away now and then. That time is not the program's.
void GpuTimeline::callBegan() {
    double pause = Microseconds(std::chrono::steady_clock::now() - lastCall_).count();
    if (pause > kLongPause) {
        const ThreadUse now;
        if (now.thread == beforePause_.thread && now.sleeps == beforePause_.sleeps)
            pause = std::min(pause, now.microseconds - beforePause_.microseconds);
    }
    (pause > kLongPause ? host_ : shortPauses_) += pause;
}

void GpuTimeline::callEnded() {
    lastCall_ = std::chrono::steady_clock::now();
    if (Microseconds(lastCall_ - beforePause_.readAt).count() > kLongPause / 2) beforePause_ = {};
}

void GpuTimeline::hostWaitsUntil(double time) {
    constexpr double kNews =
        card::kRoundTripMicroseconds - card::kCallMicroseconds - card::kLaunchMicroseconds;
    if (time > host_) host_ = time + kNews;
}

void GpuTimeline::callbackRan(const Operation& callback, Microseconds time) {
    if (time.count() > kLongPause) host_ = std::max(host_, callback.clock.time) + time.count();
}

GpuTimeline::Cost GpuTimeline::costOf(const Copy& copy) {
    const Region* from = memory().find(copy.from.start);
    const Region* to = memory().find(copy.to.start);
    const auto isOnHost = [](const Region* side) {
        return side == nullptr || side->space == Space::Pinned;
    };
    const bool isPageable = from == nullptr || to == nullptr;
    const double bytes = bytesIn(copy.box);
    if (!isOnHost(from) && !isOnHost(to)) {
        const double busy = microsecondsToMove(bytes, bytes);
        return {Engine::Multiprocessors, busy, card::kCopyMicroseconds + busy};
    }
    const double rate = isOnHost(from)
                            ? (isPageable ? card::kPageableInRate : card::kPinnedInRate)
                            : (isPageable ? card::kPageableOutRate : card::kPinnedOutRate);
    const double duration = card::kCopyMicroseconds + bytes / rate / 1e3;
    return {isOnHost(from) ? Engine::CopyIn : Engine::CopyOut, duration, duration, isPageable};
}

GpuTimeline::Cost GpuTimeline::costOf(const Operation& operation) {
    const Work& work = operation.work;
    const double launch =
        operation.graphLaunch != nullptr ? card::kGraphNodeMicroseconds : card::kLaunchMicroseconds;
    const auto onCard = [](double start, double busy, double share = 1) {
        return Cost{Engine::Multiprocessors, share * busy, start + busy};
    };
    if (const Estimate* estimate = operation.estimate.get())
        return onCard(launch, estimate->busyMicroseconds(), estimate->shareOfCard);
    if (const auto* routine = std::get_if<Routine>(&work))
        return onCard(launch, microsecondsOf(*routine));
    if (const auto* fill = std::get_if<Fill>(&work))
        return onCard(card::kFillMicroseconds, microsecondsToMove(0, bytesIn(fill->box)));
    if (const auto* copy = std::get_if<Copy>(&work)) return costOf(*copy);
    const auto* record = std::get_if<RecordEvent>(&work);
    return {Engine::None, 0,
            record != nullptr && record->event->keepsTime ? card::kEventMicroseconds : 0};
}

void GpuTimeline::place(Operation& operation) {
    const Cost cost = costOf(operation);
    operation.estimate.reset();  // thousands of operations may be kept, and would scatter the heap
    const bool isEvent = std::holds_alternative<RecordEvent>(operation.work);
    if (std::holds_alternative<Copy>(operation.work)) noteNewData();
    if (std::holds_alternative<Grid>(operation.work)) ++launches;
    // Two events with no work between them can only be timing the host.
    if (std::exchange(wasEventLast_, isEvent && cost.duration > 0) && wasEventLast_)
        host_ += shortPauses_;
    shortPauses_ = 0;

    if (cost.engine != Engine::None && operation.graphLaunch == nullptr)
        host_ += card::kCallMicroseconds;
    operation.start = std::max(host_, operation.clock.time);
    if (cost.engine != Engine::None) {
        double& freeFrom = freeFrom_[{operation.stream.device, cost.engine}];
        operation.start = std::max(operation.start, freeFrom);
        freeFrom = operation.start + cost.busy;
    }
    operation.clock.time = operation.start + cost.duration;
    if (cost.holdsHost) host_ = operation.clock.time;
}

}  // namespace primer::emulator
