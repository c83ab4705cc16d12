// One direction at every requested size, and the ways to show it.
#pragma once

#include <string>
#include <vector>

#include "app/device.hpp"
#include "app/plot.hpp"
#include "request.hpp"

namespace bandwidth_test {

struct Sweep {
    struct Row {
        size_t bytes;
        Measurement measured;
    };

    Direction direction;
    HostMemory memory;
    size_t deviceCount;
    size_t l2Bytes;  // the largest among the devices
    std::vector<Row> rows;

    // Only a copy within the device is fast enough for the cache to change its rate.
    bool fitsInL2(size_t bytes) const {
        return direction == Direction::DeviceToDevice && bytes <= l2Bytes;
    }
};

// Measures each device in turn and sums their rates.
Sweep measureSweep(const Request& request, Direction direction,
                   const std::vector<primer::app::Device>& devices);

// Scripts parse these two, so their rows are exactly those of NVIDIA's tool.
std::string tableOf(const Sweep& sweep);
std::string csvOf(const Sweep& sweep);

void addResults(const Sweep& sweep, primer::app::Report& report);
primer::app::Plot plotOf(const std::vector<Sweep>& sweeps, const std::string& deviceName);

}  // namespace bandwidth_test
