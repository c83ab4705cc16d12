// Times work on the GPU with events, and on the CPU with a clock.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "primer/check.hpp"

namespace primer {

// A timestamp that the GPU takes when it reaches this point in its queue of work.
// A host clock around a launch would measure only how long it takes to join that queue.
class Event {
public:
    Event() { PRIMER_CHECK(cudaEventCreate(&event_)); }
    ~Event() { cudaEventDestroy(event_); }
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    void record(cudaStream_t stream = nullptr) { PRIMER_CHECK(cudaEventRecord(event_, stream)); }

    // Waits until the GPU has reached this event.
    double secondsSince(const Event& start) const {
        float milliseconds = 0;
        PRIMER_CHECK(cudaEventSynchronize(event_));
        PRIMER_CHECK(cudaEventElapsedTime(&milliseconds, start.event_, event_));
        return milliseconds / 1e3;
    }

private:
    cudaEvent_t event_ = nullptr;
};

struct Timing {
    double seconds = 0;  // the median, which one slow run cannot move
    double spread = 0;   // the range of the middle half of the runs, as a share of the median
};

// Needs at least one run.
inline Timing summarise(std::vector<double> seconds) {
    std::sort(seconds.begin(), seconds.end());
    const size_t runs = seconds.size();
    const double median = seconds[runs / 2];
    return {median, median > 0 ? (seconds[runs * 3 / 4] - seconds[runs / 4]) / median : 0};
}

template <typename Work>
double secondsOnGpu(Work work) {
    Event start;
    Event stop;
    start.record();
    work();
    stop.record();
    return stop.secondsSince(start);
}

template <typename Work>
double secondsOnCpu(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Calls `timeOnce` to warm up, then 21 times, or as few as 3 once the budget is spent.
template <typename TimeOnce>
Timing repeatTiming(TimeOnce timeOnce, double budgetSeconds = 0.2) {
    timeOnce();
    std::vector<double> seconds;
    while (seconds.size() < 3 || (seconds.size() < 21 && budgetSeconds > 0)) {
        seconds.push_back(timeOnce());
        budgetSeconds -= seconds.back();
    }
    return summarise(seconds);
}

template <typename Work>
Timing timeOnGpu(Work work) {
    return repeatTiming([&] { return secondsOnGpu(work); });
}

template <typename Work>
Timing timeOnCpu(Work work) {
    return repeatTiming([&] { return secondsOnCpu(work); });
}

}  // namespace primer
