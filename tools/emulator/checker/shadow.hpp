// For each word of a region: who wrote it, who read it, and whether the host has set it.
#pragma once

#include <cstddef>
#include <vector>

#include "checker/ordering.hpp"

namespace primer::emulator {

struct Shadow {
    explicit Shadow(size_t regionBytes);
    ~Shadow();
    Shadow(const Shadow&) = delete;
    Shadow& operator=(const Shadow&) = delete;

    // Records start out four bytes wide. The first smaller access makes them one byte wide.
    void splitIntoBytes();

    void markSetByHost(size_t offset, size_t length);
    bool isSetByHost(size_t offset) const {
        return allSetByHost || (!setByHost.empty() && setByHost[offset]);
    }

    size_t bytes;
    unsigned shift = 2;  // from an offset to a record's index
    Record* writes;
    Record* reads;
    // Until these are set, the records are not looked at, and cost no memory.
    bool everWritten = false;
    bool everRead = false;
    bool allSetByHost = false;
    std::vector<bool> setByHost;
};

}  // namespace primer::emulator
