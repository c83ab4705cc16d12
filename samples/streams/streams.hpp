#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "timeline.hpp"

namespace streams {

// The work: each value is the state of a random number generator, and moves forward some steps.
// One step is state * kMultiplier + kIncrement.
constexpr uint32_t kMultiplier = 1664525;
constexpr uint32_t kIncrement = 1013904223;
constexpr int kSteps = 256;

constexpr int kStreams = 4;
constexpr size_t kChunks = 32;

// A round trip: copy the values to the device, advance each by kSteps, and copy them back.
struct Job {
    const uint32_t* in;  // on the host
    uint32_t* out;       // on the host
    uint32_t* device;
    size_t size;
    const cudaStream_t* streams;  // kStreams of them
    Timeline* timeline;
};

void runInSeries(const Job& job);

// Returns before the work is done. To overlap anything, `in` and `out` must be pinned.
void runOverlapped(const Job& job);

constexpr int kLaunches = 1000;

// Advances each value by kLaunches steps, with one launch per step. Both arrays are on the device.
void launchManySteps(const uint32_t* in, uint32_t* out, size_t size, cudaStream_t stream);

// Many steps in a row are again one multiplication and one addition, so the CPU needs only those.
inline std::vector<uint32_t> reference(std::vector<uint32_t> values, int steps) {
    uint32_t multiplier = 1;
    uint32_t increment = 0;
    for (int step = 0; step < steps; ++step) {
        multiplier *= kMultiplier;
        increment = increment * kMultiplier + kIncrement;
    }
    for (uint32_t& value : values) value = value * multiplier + increment;
    return values;
}

}  // namespace streams
