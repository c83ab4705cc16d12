#include "copies.hpp"

#include <algorithm>
#include <cstring>

#include "pattern.hpp"
#include "primer/backend.hpp"
#include "primer/timer.hpp"

namespace bandwidth_test {
namespace {

constexpr double kBudgetSeconds = 0.04;  // for each measurement

// The GPU can read pinned memory by itself, because the system may not move it. Ordinary
// (pageable) memory makes the driver copy everything through a pinned buffer of its own.
std::shared_ptr<void> allocateHost(HostMemory memory, size_t bytes) {
    if (memory == HostMemory::Pageable) {
        return {::operator new(bytes), [](void* pointer) { ::operator delete(pointer); }};
    }
    void* pointer = nullptr;
    const bool combined = memory == HostMemory::WriteCombined;
    PRIMER_CHECK(cudaHostAlloc(&pointer, bytes,
                               combined ? cudaHostAllocWriteCombined : cudaHostAllocDefault));
    return {pointer, cudaFreeHost};
}

std::shared_ptr<CUstream_st> createStream() {
    cudaStream_t stream = nullptr;
    PRIMER_CHECK(cudaStreamCreate(&stream));
    return {stream, cudaStreamDestroy};
}

template <typename Work>
double secondsUntilDone(Work work) {
    return primer::secondsOnCpu([&] {
        work();
        PRIMER_CHECK(cudaDeviceSynchronize());
    });
}

// Verifies one copy alone, times many, and verifies again what those left behind.
template <typename Prepare, typename TimeOnce, typename Verify>
Measurement timeVerified(double bytesMoved, Prepare prepare, TimeOnce timeOnce, Verify verify) {
    prepare();
    timeOnce();
    const primer::Verdict first = verify();
    if (!first.passed || primer::kEmulated) return {first};
    prepare();
    const double seconds = primer::repeatTiming(timeOnce, kBudgetSeconds).seconds;
    return {verify(), seconds, bytesMoved / seconds};
}

}  // namespace

Copier::Copier(Direction direction, HostMemory memory, size_t capacity)
    : direction_(direction),
      host_(direction == Direction::DeviceToDevice ? nullptr : allocateHost(memory, capacity)),
      device_(capacity),
      secondDevice_(direction == Direction::DeviceToDevice ? capacity : 0) {}

void Copier::enqueue(size_t bytes, cudaStream_t stream) {
    switch (direction_) {
    case Direction::HostToDevice:
        PRIMER_CHECK(
            cudaMemcpyAsync(device_.data(), host_.get(), bytes, cudaMemcpyHostToDevice, stream));
        break;
    case Direction::DeviceToHost:
        PRIMER_CHECK(
            cudaMemcpyAsync(host_.get(), device_.data(), bytes, cudaMemcpyDeviceToHost, stream));
        break;
    case Direction::DeviceToDevice:
        PRIMER_CHECK(cudaMemcpyAsync(device_.data(), secondDevice_.data(), bytes,
                                     cudaMemcpyDeviceToDevice, stream));
        break;
    }
}

void Copier::prepare(size_t bytes) {
    writePattern(direction_ == Direction::DeviceToDevice ? secondDevice_.data() : device_.data(),
                 bytes);
    if (direction_ == Direction::HostToDevice) {
        PRIMER_CHECK(cudaMemcpy(host_.get(), device_.data(), bytes, cudaMemcpyDeviceToHost));
    }
    if (direction_ == Direction::DeviceToHost) {
        std::memset(host_.get(), kPoison, bytes);
    } else {
        PRIMER_CHECK(cudaMemset(device_.data(), kPoison, bytes));
    }
    PRIMER_CHECK(cudaDeviceSynchronize());
}

primer::Verdict Copier::verify(size_t bytes) {
    if (direction_ == Direction::DeviceToHost) {
        // Checked back on the device, because the CPU reads write-combined memory very slowly.
        PRIMER_CHECK(cudaMemset(device_.data(), kPoison, bytes));
        PRIMER_CHECK(cudaMemcpy(device_.data(), host_.get(), bytes, cudaMemcpyHostToDevice));
    }
    return checkPattern(device_.data(), bytes);
}

Measurement Copier::measure(size_t bytes, Clock clock) {
    // Small copies go in batches, so that the clock's own cost is not counted as theirs.
    const bool staysOnDevice = direction_ == Direction::DeviceToDevice;
    const size_t batchBytes = staysOnDevice ? 512 << 20 : 32 << 20;
    const size_t batch = primer::kEmulated ? 1 : std::clamp<size_t>(batchBytes / bytes, 1, 32);
    const auto copyBatch = [&] {
        for (size_t copy = 0; copy < batch; ++copy) enqueue(bytes);
    };
    const auto timeBatch = [&] {
        return clock == Clock::Gpu ? primer::secondsOnGpu(copyBatch) : secondsUntilDone(copyBatch);
    };
    // Within the device, each byte crosses the memory bus twice: once read, once written.
    const double bytesMoved = static_cast<double>(bytes * batch) * (staysOnDevice ? 2 : 1);
    Measurement result =
        timeVerified(bytesMoved, [&] { prepare(bytes); }, timeBatch, [&] { return verify(bytes); });
    result.seconds /= static_cast<double>(batch);
    return result;
}

Measurement Copier::measureLatency(size_t bytes) {
    return timeVerified(
        static_cast<double>(bytes), [&] { prepare(bytes); },
        [&] { return secondsUntilDone([&] { enqueue(bytes); }); }, [&] { return verify(bytes); });
}

Measurement measureTogether(Copier& first, Copier& second, size_t bytes) {
    // Work in one stream runs in order, so each copy needs its own.
    const auto firstStream = createStream();
    const auto secondStream = createStream();
    const auto prepareBoth = [&] {
        first.prepare(bytes);
        second.prepare(bytes);
    };
    const auto copyBoth = [&] {
        first.enqueue(bytes, firstStream.get());
        second.enqueue(bytes, secondStream.get());
    };
    const auto verifyBoth = [&] {
        const primer::Verdict verdict = first.verify(bytes);
        return verdict.passed ? second.verify(bytes) : verdict;
    };
    return timeVerified(
        2 * static_cast<double>(bytes), prepareBoth, [&] { return secondsUntilDone(copyBoth); },
        verifyBoth);
}

}  // namespace bandwidth_test
