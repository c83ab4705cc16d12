// Times copies on the current device, and verifies what arrived.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "primer/buffer.hpp"
#include "primer/compare.hpp"

namespace bandwidth_test {

enum class Direction { HostToDevice, DeviceToHost, DeviceToDevice };
enum class HostMemory { Pinned, WriteCombined, Pageable };
enum class Clock { Gpu, Cpu };

struct Measurement {
    primer::Verdict verdict;
    double seconds = 0;  // the median for one copy
    double bytesPerSecond = 0;
};

// Owns the two ends of a copy. A sweep allocates them once, at its largest size.
class Copier {
public:
    Copier(Direction direction, HostMemory memory, size_t capacity);

    Measurement measure(size_t bytes, Clock clock = Clock::Gpu);

    // From asking for a copy to knowing that it is done.
    Measurement measureLatency(size_t bytes);

    // The steps of a measurement.
    void prepare(size_t bytes);  // the pattern into the source, poison into the destination
    void enqueue(size_t bytes, cudaStream_t stream = nullptr);
    primer::Verdict verify(size_t bytes);

private:
    Direction direction_;
    std::shared_ptr<void> host_;
    primer::DeviceBuffer<uint8_t> device_;
    primer::DeviceBuffer<uint8_t> secondDevice_;  // the source of a device to device copy
};

// Runs both copies at once. The rate counts the bytes of both.
Measurement measureTogether(Copier& first, Copier& second, size_t bytes);

}  // namespace bandwidth_test
