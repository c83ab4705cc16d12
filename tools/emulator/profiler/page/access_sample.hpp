// The bounded part of a kernel's accesses that the page can draw.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "profiler/kernel_counts.hpp"
#include "profiler/requests.hpp"

namespace primer::emulator {

constexpr size_t kMostRequestsPerSite = 128;
constexpr size_t kMostElementsPerArray = 16384;

inline size_t warpsOf(dim3 threads) {
    return (volumeOf(threads) + kLanes - 1) / kLanes;
}

// Who used a stretch of an array, in the first launch that used it at all.
struct ArraySample {
    struct Touch {
        uint32_t block = 0;  // and the thread: the first that touched the element
        uint16_t thread = 0;
        uint16_t times = 0;
    };

    Region region;
    std::optional<size_t> argument;  // the kernel's parameter that points into it
    uint64_t launch;
    dim3 blocks;
    dim3 threads;
    size_t elementBytes;
    size_t firstElement;
    std::vector<Touch> loads{};
    std::vector<Touch> stores{};  // atomics too
};

struct RequestSample {
    Request request;  // its regions may be gone
    KernelCounts::Key key;
    size_t array;  // an index into the kernel's arrays
    uint64_t launch;
    uint3 block;
    dim3 threads;
    unsigned warp;
    uint32_t iteration;  // how many requests the warp had made at this site before
    uint64_t steps;
    std::optional<unsigned> faultyLane{};
};

// The requests of the first block that came here, and the costliest of all.
struct SiteSample {
    std::vector<RequestSample> requests;
    std::optional<RequestSample> costliest;

    uint64_t firstBlock = 0;  // as numbered by AccessSample
    uint64_t latestBlock = 0;
    std::array<uint32_t, kMaxWarps> iterations{};  // of the latest block's warps
};

class AccessSample {
public:
    void beginLaunch() {
        ++launch_;
        firstBlockOfLaunch_ = block_ + 1;
    }
    void beginBlock() {
        ++block_;
        latest_.reset();
    }

    void add(const Request& request, uint64_t steps, const Running& current);
    // Keeps the latest request, if it has the thread's access at `site`.
    void addFault(Site site, const Running& thread);

    std::deque<ArraySample> arrays;
    std::map<KernelCounts::Key, SiteSample> sites;
    std::vector<RequestSample> faults;

private:
    std::optional<size_t> arrayOf(const Request& request, const Grid& grid, size_t mostArrays);
    void markElements(ArraySample& array, const Request& request, const Running& current);

    std::optional<RequestSample> latest_;  // of the running block
    uint64_t launch_ = 0;
    uint64_t block_ = 0;  // counts on from one launch to the next
    uint64_t firstBlockOfLaunch_ = 0;
};

}  // namespace primer::emulator
