// Which GPU thread is running. Observers are handed this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "model/operation.hpp"

namespace primer::emulator {

constexpr unsigned kMaxThreads = 1024;
constexpr unsigned kLanes = warpSize;
constexpr size_t kStackBytes = 1 << 20;

struct Running {
    const Operation* operation = nullptr;
    const Grid* grid = nullptr;   // the operation's
    uint64_t turn = 0;            // how many blocks were started before this one
    uint64_t block = 0;           // counted x first, then y, then z
    unsigned thread = 0;          // likewise
    const char* stack = nullptr;  // the low end of the thread's; null in host code

    unsigned warp() const { return thread / kLanes; }
    unsigned lane() const { return thread % kLanes; }

    PRIMER_INLINE bool stackHolds(const void* address) const {
        return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(stack) <
               kStackBytes;
    }

    Running inThread(unsigned other) const {
        Running copy = *this;
        copy.thread = other;
        return copy;
    }
};

inline uint3 coordinatesOf(uint64_t number, dim3 shape) {
    return {static_cast<unsigned>(number % shape.x),
            static_cast<unsigned>(number / shape.x % shape.y),
            static_cast<unsigned>(number / shape.x / shape.y)};
}

// "block (1,0,0), thread (5,0,0)"
inline std::string describeThread(const Grid& grid, uint64_t block, unsigned thread) {
    const auto text = [](uint3 index) {
        return "(" + std::to_string(index.x) + "," + std::to_string(index.y) + "," +
               std::to_string(index.z) + ")";
    };
    return "block " + text(coordinatesOf(block, grid.blocks)) + ", thread " +
           text(coordinatesOf(thread, grid.threads));
}

template <typename Visit>
void forEachLane(unsigned lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(__builtin_ctz(lanes)));
}

}  // namespace primer::emulator
