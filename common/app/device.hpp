// Chooses a GPU, and refuses work that it cannot hold.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <optional>
#include <string>

#include "app/report.hpp"

namespace primer::app {

struct Device {
    int index = 0;
    std::string name;
    int major = 0;
    int minor = 0;
    int multiprocessors = 0;
    int clockKhz = 0;
    int memoryClockKhz = 0;
    int busBits = 0;
    uint64_t l2Bytes = 0;
    uint64_t memoryBytes = 0;
    uint64_t sharedBytesPerBlock = 0;
    bool integrated = false;

    // Each is empty where it cannot be known.
    std::optional<int> coresPerMultiprocessor() const;
    std::optional<int> cores() const;
    std::optional<double> peakBytesPerSecond() const;
    std::optional<double> peakFlopsPerSecond() const;

    std::string computeCapability() const;
    Json toJson() const;
};

int deviceCount();
Device describeDevice(int index);

// Makes it the current device.
Device selectDevice(int index);

// Also names it in the report.
Device selectDevice(int index, Report& report);

// Says that an emulated run is one. Silent on a GPU.
void announceEmulator(const Report& report);

// Bytes of each kind of memory. Doubles, so that size x element cannot overflow.
struct Footprint {
    double device = 0;
    double host = 0;

    Footprint times(size_t count) const {
        return {device * static_cast<double>(count), host * static_cast<double>(count)};
    }
};

// Throws, naming the shortfall, unless the current device and the host have the room.
void requireMemory(const Device& device, Footprint needed);

// A default length: `onGpu`, halved until it takes at most a third of the free memory.
size_t defaultSize(const Device& device, size_t onGpu, size_t onEmulator, Footprint perElement);

// The same for the side of a square.
size_t defaultSide(const Device& device, size_t onGpu, size_t onEmulator, Footprint perElement);

// Up to three dimensions, not yet known to fit a dim3.
struct Shape {
    uint64_t x = 1;
    uint64_t y = 1;
    uint64_t z = 1;
};

// Throws, naming the limit, unless the current device can launch this.
void requireLaunchable(Shape blocks, Shape threads);

}  // namespace primer::app
