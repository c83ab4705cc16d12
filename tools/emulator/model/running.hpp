// Which warp is running, or which thread a fault is about.
#pragma once

#include <cstdint>
#include <string>

#include "model/lanes.hpp"
#include "model/operation.hpp"

namespace primer::emulator {

struct Running {
    const Operation* operation = nullptr;
    const Grid* grid = nullptr;  // the operation's
    uint64_t turn = 0;           // how many blocks were started before this one
    uint64_t block = 0;          // counted x first, then y, then z
    unsigned thread = 0;         // likewise; for a warp, its lane 0

    unsigned warp() const { return thread / kLanes; }
    unsigned lane() const { return thread % kLanes; }

    Running inThread(unsigned other) const {
        Running copy = *this;
        copy.thread = other;
        return copy;
    }
    Running inLane(unsigned other) const { return inThread(warp() * kLanes + other); }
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

}  // namespace primer::emulator
