// Adds each request to its kernel's counts. Some counts depend on the requests before it.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "profiler/optimiser.hpp"

namespace primer::emulator {

class RequestCounter {
public:
    void beginLaunch() { touchedByLaunch_.clear(); }
    void beginBlock();
    void passBarrier() { warp_ = kNoWarp; }

    // Returns the steps of this request alone.
    uint64_t count(const Request& request, unsigned warp, KernelCounts& kernel);

    // A bulk copy comes as many small pieces, so this adds no request.
    void beginTma() { lastTmaSector_ = 0; }
    void countTma(const Request& piece, KernelCounts& kernel);

private:
    static constexpr unsigned kNoWarp = kMaxWarps;
    static constexpr size_t kSectorsPerPage = 32;

    // The bytes of global memory that have been touched: one bit for each, by page and sector.
    using Footprint = std::unordered_map<uintptr_t, std::array<uint32_t, kSectorsPerPage>>;

    // Returns the sector's bytes that had been touched before.
    static uint32_t touch(Footprint& pages, Sector sector);
    void countBytes(Sector sector, Tally& tally);
    void countSectors(const Request& request, Tally& tally);

    Footprint touchedByLaunch_;
    Footprint loadedByBlock_;
    std::unordered_set<const char*> updatedByBlock_;  // with atomics
    unsigned warp_ = kNoWarp;                         // of the latest request
    uintptr_t lastTmaSector_ = 0;
    Registers registers_;
    VectorMembers vectorMembers_;
};

}  // namespace primer::emulator
