// Adds each request to its kernel's counts. Some counts depend on the requests before it.
#pragma once

#include <unordered_set>

#include "profiler/footprint.hpp"
#include "profiler/kernel_counts.hpp"
#include "profiler/optimiser.hpp"

namespace primer::emulator {

Instruction instructionOf(const Request& request);

class RequestCounter {
public:
    void beginLaunch(KernelCounts& kernel);
    void beginBlock();
    void passBarrier() { warp_ = kNoWarp; }

    // Returns what this request alone costs.
    Tally count(const Request& request, unsigned warp);

private:
    static constexpr unsigned kNoWarp = kMaxWarps;

    void countSectors(const Request& request, Tally& tally);
    void countReuse(const Request& request, const Sectors& sectors, Tally& tally);
    void countGlobalAtomics(const Request& request, Tally& tally);
    void countPasses(const Request& request, Tally& tally);
    bool isSparse(const Request& request) const;

    KernelCounts* kernel_ = nullptr;
    Footprint touchedByLaunch_;
    Footprint loadedByBlock_;
    std::unordered_set<const char*> updatedByBlock_;  // with atomics
    unsigned warp_ = kNoWarp;                         // of the latest request
    Registers registers_;
    VectorMembers vectorMembers_;
};

}  // namespace primer::emulator
