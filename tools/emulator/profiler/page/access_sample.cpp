#include "profiler/page/access_sample.hpp"

#include <algorithm>
#include <cstring>

#include "profiler/request_counter.hpp"

namespace primer::emulator {
namespace {

constexpr size_t kMostArraysPerKernel = 16;

std::optional<size_t> argumentInto(const Region& region, const Grid& grid) {
    const std::vector<Kernel::Parameter>& parameters = grid.kernel->parameters;
    for (size_t i = 0; i < parameters.size(); ++i) {
        const char* pointer = nullptr;
        if (parameters[i].bytes != sizeof(pointer)) continue;
        std::memcpy(static_cast<void*>(&pointer), grid.arguments.data() + parameters[i].offset,
                    sizeof(pointer));
        if (region.holds(pointer, 1)) return i;
    }
    return std::nullopt;
}

}  // namespace

std::optional<size_t> AccessSample::arrayOf(const Request& request, const Grid& grid,
                                            size_t mostArrays) {
    const Region* region = request.region;
    for (size_t i = 0; i < arrays.size(); ++i) {
        if (arrays[i].region.start == region->start && arrays[i].region.bytes == region->bytes)
            return i;
    }
    if (arrays.size() >= mostArrays) return std::nullopt;

    // A vector's members are the elements that a reader has in mind.
    const size_t elementBytes = request.access.bytes == 16 ? 4 : request.access.bytes;
    const size_t element = region->holds(request.access.address, 1)
                               ? region->offsetOf(request.access.address) / elementBytes
                               : 0;
    arrays.push_back({*region, argumentInto(*region, grid), launch_, grid.blocks, grid.threads,
                      elementBytes, element - element % kMostElementsPerArray});
    arrays.back().region.shadow.reset();  // or the checker's records would outlive the array
    return arrays.size() - 1;
}

void AccessSample::markElements(ArraySample& array, const Request& request,
                                const Running& current) {
    auto& touches = request.access.kind == Access::Kind::Read ? array.loads : array.stores;
    const size_t firstByte = array.firstElement * array.elementBytes;
    const size_t elements = std::min(kMostElementsPerArray,
                                     array.region.bytes / array.elementBytes - array.firstElement);
    forEachLane(request.lanes, [&](unsigned lane) {
        const size_t offset = array.region.offsetOf(request.addresses[lane]) - firstByte;
        if (offset >= elements * array.elementBytes) return;
        if (touches.empty()) touches.resize(elements);
        for (size_t i = offset / array.elementBytes;
             i < elements && i * array.elementBytes < offset + request.access.bytes; ++i) {
            ArraySample::Touch& touch = touches[i];
            if (touch.times == 0) {
                touch.block = static_cast<uint32_t>(current.block);
                touch.thread = static_cast<uint16_t>(current.warp() * kLanes + lane);
            }
            if (touch.times < UINT16_MAX) ++touch.times;
        }
    });
}

void AccessSample::add(const Request& request, uint64_t steps, const Running& current) {
    const Grid& grid = *current.grid;
    const KernelCounts::Key key{request.access.site, instructionOf(request)};
    SiteSample& site = sites[key];
    if (site.firstBlock == 0) site.firstBlock = block_;
    if (std::exchange(site.latestBlock, block_) != block_) site.iterations = {};
    const uint32_t iteration = site.iterations[current.warp()]++;
    const std::optional<size_t> array = arrayOf(request, grid, kMostArraysPerKernel);
    latest_ = {request,
               key,
               array.value_or(0),
               launch_,
               coordinatesOf(current.block, grid.blocks),
               grid.threads,
               current.warp(),
               iteration,
               steps};
    if (!array) return;
    // Each block has its own shared memory, so one block stands for all.
    if (arrays[*array].launch == launch_ && (!isShared(request) || block_ == firstBlockOfLaunch_))
        markElements(arrays[*array], request, current);

    if (site.firstBlock == block_ && iteration < kMostRequestsPerSite / warpsOf(grid.threads))
        site.requests.push_back(*latest_);
    if (!site.costliest || steps > site.costliest->steps) site.costliest = latest_;
}

void AccessSample::addFault(Site site, const Running& thread) {
    if (!latest_ || latest_->key.first != site || latest_->warp != thread.warp() ||
        !hasLane(latest_->request.lanes, thread.lane()))
        return;
    RequestSample& fault = faults.emplace_back(*latest_);
    fault.array = arrayOf(fault.request, *thread.grid, SIZE_MAX).value_or(0);
    fault.faultyLane = thread.lane();
}

}  // namespace primer::emulator
