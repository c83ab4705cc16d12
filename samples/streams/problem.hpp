// Owns the memory and the streams of a round trip, and checks its result.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "app/random.hpp"
#include "primer/buffer.hpp"
#include "primer/compare.hpp"
#include "streams.hpp"

namespace streams {

enum class HostMemory { Pageable, Pinned };

using HostArray = std::unique_ptr<uint32_t[], void (*)(uint32_t*)>;

inline HostArray allocateOnHost(size_t size, HostMemory memory) {
    if (memory == HostMemory::Pageable)
        return {new uint32_t[size], [](uint32_t* values) { delete[] values; }};
    void* pinned = nullptr;
    PRIMER_CHECK(cudaMallocHost(&pinned, size * sizeof(uint32_t)));
    return {static_cast<uint32_t*>(pinned), [](uint32_t* values) { cudaFreeHost(values); }};
}

// Streams from cudaStreamCreate wait for the default stream, and it waits for them. So two events
// in the default stream can time the work of them all.
struct Streams {
    Streams() {
        for (cudaStream_t& stream : all) PRIMER_CHECK(cudaStreamCreate(&stream));
    }
    ~Streams() {
        for (cudaStream_t stream : all) cudaStreamDestroy(stream);
    }
    Streams(const Streams&) = delete;
    Streams& operator=(const Streams&) = delete;

    std::array<cudaStream_t, kStreams> all{};
};

class Problem {
public:
    Problem(size_t size, HostMemory memory)
        : in_(allocateOnHost(size, memory)), out_(allocateOnHost(size, memory)), device_(size) {
        std::vector<uint32_t> values = primer::app::randomWords(size, 1);
        std::copy(values.begin(), values.end(), in_.get());
        expected_ = reference(std::move(values), kSteps);
        poison();
    }

    Job job() {
        return {in_.get(),      out_.get(),          device_.data(),
                device_.size(), streams_.all.data(), &timeline_};
    }
    const std::vector<uint32_t>& expected() const { return expected_; }

    void poison() {
        device_.poison();
        PRIMER_CHECK(cudaDeviceSynchronize());
        std::fill_n(out_.get(), expected_.size(), 0xffffffff);
    }

    primer::Verdict check() const {
        PRIMER_CHECK(cudaDeviceSynchronize());  // until then, the copies may still be writing
        const auto wrong = std::mismatch(expected_.begin(), expected_.end(), out_.get());
        if (wrong.first == expected_.end()) return {};
        return primer::mismatch(wrong.first - expected_.begin(), *wrong.second, *wrong.first);
    }

private:
    HostArray in_;
    HostArray out_;
    primer::DeviceBuffer<uint32_t> device_;
    std::vector<uint32_t> expected_;
    Streams streams_;
    Timeline timeline_;
};

}  // namespace streams
