#include "profiler/page/access_sample.hpp"

#include <algorithm>
#include <cstring>

#include "model/memory.hpp"
#include "profiler/request_counter.hpp"

namespace primer::emulator {
namespace {

constexpr size_t kMostArraysPerKernel = 16;

std::optional<size_t> argumentInto(const Region& region, const Grid& grid) {
    const std::vector<KernelArguments::Value>& values = grid.arguments.values();
    for (size_t i = 0; i < values.size(); ++i) {
        if (values[i].size != sizeof(const char*)) continue;
        const char* pointer = nullptr;
        std::memcpy(static_cast<void*>(&pointer), values[i].bytes, sizeof(pointer));
        if (region.holds(pointer, 1)) return i;
    }
    return std::nullopt;
}

}  // namespace

SiteSample& AccessSample::siteOf(const Request& request) {
    SiteSample& site = sites[{request.step.site, instructionOf(request.step)}];
    if (site.firstBlock == 0) site.firstBlock = block_;
    if (site.latestBlock != block_) site.iterations = {};
    site.latestBlock = block_;
    return site;
}

std::optional<size_t> AccessSample::arrayOf(const Request& request, const Grid& grid,
                                            size_t mostArrays) {
    const Region* region = memory().find(request.step.address);
    if (region == nullptr) return std::nullopt;
    for (size_t i = 0; i < arrays.size(); ++i) {
        if (arrays[i].region.start == region->start && arrays[i].region.bytes == region->bytes)
            return i;
    }
    if (arrays.size() >= mostArrays) return std::nullopt;

    // A vector's members are the elements that a reader has in mind.
    const size_t elementBytes = request.step.bytes == 16 ? 4 : request.step.bytes;
    const size_t element = region->holds(request.step.address, 1)
                               ? region->offsetOf(request.step.address) / elementBytes
                               : 0;
    arrays.push_back({*region, argumentInto(*region, grid), launch_, grid.blocks, grid.threads,
                      elementBytes, element - element % kMostElementsPerArray});
    arrays.back().region.shadow.reset();  // or the checker's records would outlive the array
    return arrays.size() - 1;
}

void AccessSample::markElements(ArraySample& array, const Request& request, uint64_t block,
                                unsigned warp) {
    auto& touches = request.step.kind == Access::Kind::Read ? array.loads : array.stores;
    const size_t firstByte = array.firstElement * array.elementBytes;
    const size_t elements = std::min(kMostElementsPerArray,
                                     array.region.bytes / array.elementBytes - array.firstElement);
    forEachLane(request.lanes, [&](unsigned lane) {
        const size_t offset = array.region.offsetOf(request.addresses[lane]) - firstByte;
        if (offset >= elements * array.elementBytes) return;
        if (touches.empty()) touches.resize(elements);
        for (size_t i = offset / array.elementBytes;
             i < elements && i * array.elementBytes < offset + request.step.bytes; ++i) {
            ArraySample::Touch& touch = touches[i];
            if (touch.times == 0) {
                touch.block = static_cast<uint32_t>(block);
                touch.thread = static_cast<uint16_t>(warp * kLanes + lane);
            }
            if (touch.times < UINT16_MAX) ++touch.times;
        }
    });
}

void AccessSample::add(const Request& request, uint64_t steps, const Running& current,
                       unsigned warp) {
    const Grid& grid = *current.grid;
    SiteSample& site = siteOf(request);
    const uint32_t iteration = site.iterations[warp]++;
    const std::optional<size_t> array = arrayOf(request, grid, kMostArraysPerKernel);
    if (!array) return;
    // Each block has its own shared memory, so one block stands for all.
    if (arrays[*array].launch == launch_ &&
        (!request.step.isShared || block_ == firstBlockOfLaunch_))
        markElements(arrays[*array], request, current.block, warp);

    const size_t warps = warpsOf(grid.threads);
    const bool isEarly = site.firstBlock == block_ && iteration < kMostRequestsPerSite / warps;
    const bool isCostliest = !site.costliest || steps > site.costliest->steps;
    if (!isEarly && !isCostliest) return;
    const RequestSample sample{
        request,      *array, launch_,   coordinatesOf(current.block, grid.blocks),
        grid.threads, warp,   iteration, steps};
    if (isEarly) site.requests.push_back(sample);
    if (isCostliest) site.costliest = sample;
}

void AccessSample::addFault(const WarpTrace& trace, Site site, const Running& thread) {
    std::optional<Request> faulty;
    uint32_t earlier = 0;  // requests of its site that add() has yet to see
    std::map<Access::Kind, uint32_t> seen;
    replay(trace, [&](const Request& request) {
        if (request.step.site != site) return;
        if (request.has(thread.lane())) {
            faulty = request;
            earlier = seen[request.step.kind];
        }
        ++seen[request.step.kind];
    });
    if (!faulty) return;
    const Grid& grid = *thread.grid;
    const std::optional<size_t> array = arrayOf(*faulty, grid, SIZE_MAX);
    if (!array) return;
    faults.push_back({*faulty, *array, launch_, coordinatesOf(thread.block, grid.blocks),
                      grid.threads, thread.warp(),
                      siteOf(*faulty).iterations[thread.warp()] + earlier, 0, thread.lane()});
}

}  // namespace primer::emulator
