// Measures when each step of a round trip ends, for --plot.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <deque>
#include <map>
#include <vector>

#include "primer/timer.hpp"

namespace streams {

// The GPU has a separate engine for each of these.
enum class Step { CopyIn, Kernel, CopyOut };

struct Span {
    Step step;
    int stream;    // numbered in the order of first use
    double start;  // in seconds
    double end;
};

// Events mark only the ends of the steps, because an event before a step would not wait for the
// step's engine. A step is taken to start as soon as both its stream and its engine were free.
inline std::vector<Span> withStarts(std::vector<Span> spans) {
    std::stable_sort(spans.begin(), spans.end(),
                     [](const Span& a, const Span& b) { return a.end < b.end; });
    std::map<int, double> streamFreeAt;
    std::map<Step, double> engineFreeAt;
    for (Span& span : spans) {
        span.start = std::max(streamFreeAt[span.stream], engineFreeAt[span.step]);
        streamFreeAt[span.stream] = engineFreeAt[span.step] = span.end;
    }
    return spans;
}

class Timeline {
public:
    // Does nothing outside measure(), so that events do not slow down the timed runs.
    void markEndOf(Step step, cudaStream_t stream = nullptr) {
        if (!isMeasuring_) return;
        const int number = numbers_.emplace(stream, int(numbers_.size())).first->second;
        spans_.push_back({step, number, 0, 0});
        ends_.emplace_back();
        ends_.back().record(stream);
    }

    template <typename Work>
    std::vector<Span> measure(Work work) {
        *this = Timeline();
        primer::Event start;
        start.record();
        isMeasuring_ = true;
        work();
        isMeasuring_ = false;
        for (size_t i = 0; i < spans_.size(); ++i) spans_[i].end = ends_[i].secondsSince(start);
        return withStarts(spans_);
    }

private:
    bool isMeasuring_ = false;
    std::map<cudaStream_t, int> numbers_;
    std::vector<Span> spans_;
    std::deque<primer::Event> ends_;
};

}  // namespace streams
