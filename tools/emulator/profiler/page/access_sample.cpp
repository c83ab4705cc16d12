#include "profiler/page/access_sample.hpp"

#include <algorithm>
#include <cstring>

namespace primer::emulator {
namespace {

constexpr size_t kMostArraysPerKernel = 16;
constexpr size_t kMostRequestsPerSite = 128;
constexpr size_t kMostElementsPerArray = 16384;

template <typename Xyz>
Json describeXyz(Xyz value) {
    return Json::array({value.x, value.y, value.z});
}

// The first of the kernel's parameters that points into the region, counted from 1; or else 0.
size_t argumentInto(const Region& region, const Grid& grid) {
    size_t number = 0;
    for (const auto& [offset, bytes] : grid.kernel->parameters) {
        ++number;
        const char* pointer = nullptr;
        if (bytes != sizeof(pointer)) continue;
        std::memcpy(static_cast<void*>(&pointer), grid.arguments.data() + offset, sizeof(pointer));
        if (region.holds(pointer, 1)) return number;
    }
    return 0;
}

}  // namespace

std::optional<size_t> AccessSample::arrayOf(const Sampled& sampled, const Grid& grid,
                                            size_t mostArrays) {
    const Access& access = sampled.request.access;
    Region region = *sampled.request.region;
    for (size_t i = 0; i < arrays_.size(); ++i) {
        if (arrays_[i].region.start == region.start && arrays_[i].region.bytes == region.bytes)
            return i;
    }
    if (arrays_.size() >= mostArrays) return std::nullopt;

    region.shadow.reset();  // or the checker's records would outlive the array
    // A vector's members are the elements that a reader has in mind.
    const size_t elementBytes = access.bytes == 16 ? 4 : access.bytes;
    size_t first =
        region.holds(access.address, 1) ? region.offsetOf(access.address) / elementBytes : 0;
    first -= first % kMostElementsPerArray;
    const Json json{
        {"argument", argumentInto(region, grid)},
        {"isShared", region.space == Space::Shared},
        {"bytes", region.bytes},
        {"misalignment", reinterpret_cast<uintptr_t>(region.start) % (size_t{kBanks} * kBankBytes)},
        {"pitch", region.pitch},
        {"elementBytes", elementBytes},
        {"firstElement", first},
        {"blocks", describeXyz(grid.blocks)},
        {"threads", describeXyz(grid.threads)}};
    arrays_.push_back({region, sampled.id.first, elementBytes, first, json});
    return arrays_.size() - 1;
}

void AccessSample::markElements(Array& array, const Request& request, const Running& warp) {
    std::vector<Touch>& touches = request.access.writes() ? array.stores : array.loads;
    const size_t firstByte = array.firstElement * array.elementBytes;
    const size_t elements = std::min(kMostElementsPerArray,
                                     array.region.bytes / array.elementBytes - array.firstElement);
    forEachLane(request.lanes, [&](unsigned lane) {
        const size_t offset = array.region.offsetOf(request.addresses[lane]) - firstByte;
        if (offset >= elements * array.elementBytes) return;
        if (touches.empty()) ++listCount;
        touches.resize(elements);
        for (size_t i = offset / array.elementBytes;
             i < elements && i * array.elementBytes < offset + request.access.bytes; ++i) {
            Touch& touch = touches[i];
            if (touch.times == 0)
                touch = {static_cast<uint32_t>(warp.block),
                         static_cast<uint16_t>(warp.thread + lane)};
            if (touch.times < UINT16_MAX) ++touch.times;
        }
    });
}

void AccessSample::add(const Request& request, uint64_t steps, const Running& warp,
                       uint64_t launch) {
    const Grid& grid = *warp.grid;
    const KernelCounts::Key key{request.access.site, instructionOf(request)};
    const BlockId id{launch, warp.turn};
    SiteSample& site = sites_[key];
    if (std::exchange(site.latestBlock, id) != id) site.iterations = {};
    const uint32_t iteration = site.iterations[warp.warp()]++;
    const uint3 block = coordinatesOf(warp.block, grid.blocks);
    latest_ = {request, key, 0, id, block, grid.threads, warp.warp(), iteration, steps};
    const std::optional<size_t> array = arrayOf(latest_, grid, kMostArraysPerKernel);
    if (!array) return;
    latest_.array = *array;
    // Each block has its own shared memory, so one block stands for all.
    if (arrays_[*array].launch == launch && (!isShared(request) || warp.turn == 0))
        markElements(arrays_[*array], request, warp);

    if ((site.ofFirstBlock.empty() || site.ofFirstBlock.front().id == id) &&
        iteration < kMostRequestsPerSite / grid.warpsPerBlock()) {
        site.ofFirstBlock.push_back(latest_);
        site.warps = grid.warpsPerBlock();
    }
    if (!site.costliest || steps > site.costliest->steps) site.costliest = latest_;
}

void AccessSample::noteFault(const Fault& fault, bool isReported) {
    if (!fault.thread || fault.callers.empty()) return;
    const Running& thread = *fault.thread;
    const std::tuple who{fault.callers.front(), thread.turn, thread.thread};
    if (latest_.key.first == fault.callers.front() && latest_.id.second == thread.turn &&
        latest_.warp == thread.warp() && hasLane(latest_.request.lanes, thread.lane())) {
        latest_.array = arrayOf(latest_, *thread.grid, SIZE_MAX).value_or(0);
        suspects_.emplace(who, latest_).first->second.faultyLane = thread.lane();
    }
    if (!isReported) return;
    if (auto found = suspects_.extract(who))
        sites_[found.mapped().key].faulty.push_back(found.mapped());
}

Json AccessSample::describe(const Sampled& sampled) const {
    const Request& request = sampled.request;
    Json json{{"array", sampled.array},
              {"launch", sampled.id.first},
              {"block", describeXyz(sampled.block)},
              {"threads", describeXyz(sampled.threads)},
              {"warp", sampled.warp},
              {"iteration", sampled.iteration},
              {"steps", sampled.steps},
              {"bytes", request.access.bytes},
              {"together", lanesServedTogether(request)}};
    if (sampled.faultyLane) json["faultyLane"] = *sampled.faultyLane;
    const char* start = arrays_[sampled.array].region.start;
    Json& offsets = json["offsets"];
    for (unsigned lane = 0; lane < kLanes; ++lane)
        offsets.push_back(hasLane(request.lanes, lane) ? Json(request.addresses[lane] - start)
                                                       : Json());
    return json;
}

Json AccessSample::describeAccesses(const KernelCounts& counts, size_t requestsPerSite) const {
    Json accesses = Json::array();
    for (const auto& [key, site] : sites_) {
        // With too little room, the warps lose their last iterations.
        const size_t iterations = std::min(requestsPerSite, kMostRequestsPerSite) / site.warps;
        std::map<std::tuple<BlockId, unsigned, uint32_t>, const Sampled*> shown;
        const auto show = [&](const Sampled& each) {
            shown[{each.id, each.warp, each.iteration}] = &each;
        };
        for (const Sampled& each : site.ofFirstBlock) {
            if (each.iteration < iterations) show(each);
        }
        if (site.costliest) show(*site.costliest);
        std::for_each(site.faulty.begin(), site.faulty.end(), show);
        if (shown.empty()) continue;
        Json& access = accesses.emplace_back(placeOf(key.first));
        access["kind"] = nameOf(key.second);
        access["steps"] = counts.sites.at(key).total().steps;
        access["wholeIterations"] = iterations;  // those that have every warp of the first block
        for (const auto& [order, each] : shown) access["requests"].push_back(describe(*each));
    }
    return accesses;
}

Json AccessSample::describeArrays(size_t elementsPerList) const {
    // Block, thread and times for each element, as "0 5 1 0 6 1 ". So many JSON values would take
    // longer to make than a small program takes to run.
    const auto describeTouches = [&](const std::vector<Touch>& touches) {
        std::string text;
        for (size_t i = 0; i < std::min(touches.size(), elementsPerList); ++i) {
            const auto [block, thread, times] = touches[i];
            for (const uint32_t value : {block, uint32_t{thread}, uint32_t{times}})
                text.append(std::to_string(value)) += ' ';
        }
        return text;
    };
    Json list = Json::array();
    for (const Array& array : arrays_) {
        Json& json = list.emplace_back(array.json);
        if (array.region.name != nullptr) json["name"] = array.region.name;
        json["allocated"] = placeOf(array.region.allocatedAt);
        json["loads"] = describeTouches(array.loads);
        json["stores"] = describeTouches(array.stores);
    }
    return list;
}

}  // namespace primer::emulator
