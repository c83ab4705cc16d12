// A warp's local memory. As on a GPU, the same word of all 32 lanes lies side by side.
#pragma once

#include <vector>

#include "model/lanes.hpp"

namespace primer::emulator {

class LocalMemory {
public:
    size_t size() const { return words_.size() * 4; }  // for each lane
    void growTo(size_t bytes) {
        if (bytes > size()) words_.resize((bytes + 3) / 4);
    }

    PerLane<uint32_t>& wordAt(size_t offset) { return words_[offset / 4]; }

    void read(unsigned lane, size_t offset, void* to, size_t bytes) {
        for (size_t i = 0; i < bytes; ++i) static_cast<char*>(to)[i] = byteAt(lane, offset + i);
    }
    void write(unsigned lane, size_t offset, const void* from, size_t bytes) {
        for (size_t i = 0; i < bytes; ++i)
            byteAt(lane, offset + i) = static_cast<const char*>(from)[i];
    }

private:
    char& byteAt(unsigned lane, size_t offset) {
        return reinterpret_cast<char*>(&wordAt(offset)[lane])[offset % 4];
    }

    std::vector<PerLane<uint32_t>> words_;
};

}  // namespace primer::emulator
