// The bounded part of a kernel's accesses that the page can draw.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "model/fault.hpp"
#include "profiler/profile.hpp"

namespace primer::emulator {

class AccessSample {
public:
    void add(const Request& request, uint64_t steps, const Running& warp, uint64_t launch);

    // Keeps the latest request, if it has the faulty access. It is drawn if the fault is reported.
    void noteFault(const Fault& fault, bool isReported);

    Json describeAccesses(const KernelCounts& counts, size_t requestsPerSite) const;
    Json describeArrays(size_t elementsPerList) const;

    size_t siteCount() const { return sites_.size(); }
    size_t listCount = 0;  // of the arrays' loads and stores

private:
    struct Touch {
        uint32_t block = 0;  // and the thread: the first that touched the element
        uint16_t thread = 0;
        uint16_t times = 0;
    };

    // Who used a stretch of an array, in the first launch that used it at all.
    struct Array {
        Region region;
        uint64_t launch;
        size_t elementBytes;
        size_t firstElement;
        Json json;
        std::vector<Touch> loads{};
        std::vector<Touch> stores{};  // atomics too
    };

    using BlockId = std::pair<uint64_t, uint64_t>;  // its launch, and its turn there

    struct Sampled {
        Request request;  // its regions may be gone
        KernelCounts::Key key;
        size_t array;  // an index into arrays_
        BlockId id;
        uint3 block;
        dim3 threads;
        unsigned warp;
        uint32_t iteration;  // how many requests the warp had made at this site before
        uint64_t steps;
        std::optional<unsigned> faultyLane{};
    };

    struct SiteSample {
        std::vector<Sampled> ofFirstBlock;
        size_t warps = SIZE_MAX;  // of that block
        std::optional<Sampled> costliest;
        std::vector<Sampled> faulty;
        BlockId latestBlock;
        std::array<uint32_t, kMaxWarps> iterations{};  // of that block's warps
    };

    std::optional<size_t> arrayOf(const Sampled& sampled, const Grid& grid, size_t mostArrays);
    void markElements(Array& array, const Request& request, const Running& warp);
    Json describe(const Sampled& sampled) const;

    std::deque<Array> arrays_;
    std::map<KernelCounts::Key, SiteSample> sites_;
    Sampled latest_{};
    std::map<std::tuple<Site, uint64_t, unsigned>, Sampled> suspects_;  // by turn and thread
};

}  // namespace primer::emulator
