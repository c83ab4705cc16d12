#include "timing/launch_sample.hpp"

#include <cmath>
#include <string_view>

#include "model/lasting.hpp"

namespace primer::emulator {
namespace {

// Following an instruction is slow. So after a few samples of each kernel, a program may follow
// only so many, and then a small share of those that it runs. Past that, a launch is scaled from
// its kernel's last sample.
constexpr unsigned kSamplesOfEachKernel = 8;
constexpr double kFirstAllowance = 400'000;
constexpr double kFollowedShare = 1.0 / 1000;
constexpr double kCostOfWarp = 200;  // to set one up, in instructions
constexpr size_t kMostRemembered = 256;

struct History {
    struct Sample {
        Measurement measurement;
        LoopCounts ownLoops;  // of the code that really ran then
        uint64_t data;        // the count of copies when it was taken
        unsigned number;      // among its kernel's samples
    };
    struct Known {
        std::shared_ptr<const Sample> sample;
        std::pair<uint64_t, size_t> size{};  // blocks, and bytes of dynamic shared memory
        LoopCounts loops{};
        std::shared_ptr<const Estimate> estimate{};
    };

    bool isEstimating = false;
    double allowance = kFirstAllowance;
    uint64_t copies = 0;
    std::map<size_t, Known> launches;                            // by fingerprint
    std::map<std::pair<const Kernel*, uint64_t>, Known> latest;  // by the size of a block too
};

size_t fingerprintOf(const Grid& grid) {
    size_t hash = std::hash<std::string_view>()({grid.arguments.data(), grid.arguments.size()});
    for (const size_t part : std::initializer_list<size_t>{
             reinterpret_cast<size_t>(grid.kernel), grid.blocks.x, grid.blocks.y, grid.blocks.z,
             grid.threads.x, grid.threads.y, grid.threads.z, grid.dynamicSharedBytes})
        hash = (hash ^ part) * 0x9e3779b97f4a7c15 + (hash >> 32);
    return hash;
}

// Overlaps count once.
double bytesIn(std::vector<Extent> extents) {
    std::sort(extents.begin(), extents.end(),
              [](const Extent& a, const Extent& b) { return a.low < b.low; });
    uintptr_t bytes = 0;
    uintptr_t reached = 0;
    for (const Extent& extent : extents) {
        bytes += std::max(reached, extent.high) - std::max(reached, extent.low);
        reached = std::max(reached, extent.high);
    }
    return static_cast<double>(bytes);
}

// The sample may be of plain code, whose loops are unrolled differently from those that have run.
LoopCounts inTermsOf(const History::Sample& sample, LoopCounts loops) {
    for (const auto count : {&LoopCounts::all, &LoopCounts::ofLongestWarps,
                             &LoopCounts::mostInBlock, &LoopCounts::mostInWarp}) {
        if (sample.ownLoops.*count == 0) continue;
        loops.*count = std::llround(static_cast<double>(loops.*count) / sample.ownLoops.*count *
                                    sample.measurement.loops.*count);
    }
    return loops;
}

}  // namespace

void beginEstimating() {
    lasting<History>().isEstimating = true;
}

bool isWorthEstimating(const Grid& grid) {
    return lasting<History>().isEstimating || (threadsIn(grid) >= 1 << 18 && !isObserved());
}

void noteNewData() {
    ++lasting<History>().copies;
}

LaunchSample::LaunchSample(const Operation& launch)
    : grid_(std::get<Grid>(launch.work)), fingerprint_(fingerprintOf(grid_)) {
    History& history = lasting<History>();
    const auto same = history.launches.find(fingerprint_);
    isNew_ = same == history.launches.end();
    const auto& latest = history.latest[{grid_.kernel, volumeOf(grid_.threads)}].sample;
    const bool isAmongFirst = latest == nullptr || latest->number < kSamplesOfEachKernel;
    // A launch that is new has first claim on the allowance.
    const bool isWanted = (isNew_ || same->second.sample->data != history.copies) &&
                          (isAmongFirst || history.allowance > (isNew_ ? 0 : kFirstAllowance / 2));
    if (!isWanted) return;
    plainRun_.emplace(launch);

    // The first and last blocks show how far the arrays reach, but are often not typical. The
    // others are spread by the golden ratio, so that they fall in different rows and columns.
    const Placing placing(grid_, threadSizeOf(*grid_.kernel));
    const uint64_t blocks = volumeOf(grid_.blocks);
    const uint64_t count = std::min(blocks, std::clamp<uint64_t>(blocks / 128, 4, 16));
    chosen_.reserve(count);
    for (uint64_t i = 0; i < count; ++i) {
        if (i == 0 || i + 1 == count) {
            chosen_.push_back({i == 0 ? 0 : blocks - 1, 1 / placing.blocks, {placing}});
            continue;
        }
        const double stands = static_cast<double>(blocks - 2) / static_cast<double>(count - 2);
        const double place =
            stands * (static_cast<double>(i - 1) + std::fmod(0.618034 * static_cast<double>(i), 1));
        chosen_.push_back({std::max(chosen_.back().turn, static_cast<uint64_t>(place)) + 1,
                           stands / placing.blocks,
                           {placing}});
    }
}

WarpSample* LaunchSample::warpsOfTurn(uint64_t turn) {
    for (Chosen& each : chosen_) {
        if (each.turn != turn) continue;
        each.warps = std::vector(grid_.warpsPerBlock(), WarpSample(each.block));
        return each.warps.data();
    }
    return nullptr;
}

void LaunchSample::add(const LoopCounts& counts) {
    const std::lock_guard lock(mutex_);
    loops_.add(counts);
    hasRun_ = true;
}

Measurement LaunchSample::measure() const {
    Measurement measurement{threadSizeOf(*grid_.kernel), loops_};
    Demand inLoops;
    for (const Chosen& each : chosen_) {
        Demand longest;
        for (const WarpSample& warp : each.warps) {
            measurement.block.add(warp.total, each.weight);
            inLoops.add(warp.inLoops, each.weight);
            const double loops = std::max(longest.loops, warp.total.loops);
            if (warp.total.clock.fromL2 > longest.clock.fromL2) longest = warp.total;
            longest.loops = loops;
        }
        measurement.longestWarp.add(longest, each.weight);
    }
    // If no followed warp went round a loop, a turn is taken to cost as much as such a warp does.
    inLoops.loops > 0 ? measurement.turn.add(inLoops, 1 / inLoops.loops)
                      : measurement.turn.add(measurement.block, 1.0 / grid_.warpsPerBlock());
    measurement.turn.loops = 1;
    measureSharing(measurement);
    return measurement;
}

// What the blocks have in common: arrays, and queues of atomics.
void LaunchSample::measureSharing(Measurement& measurement) const {
    std::map<std::pair<Site, const Region*>, Extent> extents;
    std::map<uintptr_t, std::pair<double, size_t>> queues;  // the time, and the blocks
    double allAtomics = 0;
    for (const Chosen& each : chosen_) {
        for (const auto& [place, own] : each.block.extents) {
            const double reach = static_cast<double>(own.high - own.low) * own.growth;
            Extent& all = extents.try_emplace(place, own).first->second;
            all.low = std::min(all.low, own.low);
            all.high = std::max(all.high, static_cast<uintptr_t>(
                                              std::min<double>(own.high + reach, own.endOfArray)));
        }
        for (const auto& [queue, time] : each.block.atomicQueues) {
            queues[queue].first += time * each.weight;
            ++queues[queue].second;
            allAtomics += time * each.weight;
        }
    }
    for (const auto& [queue, use] : queues) {
        const bool isShared = use.second > 1 || chosen_.size() == 1;
        const double stands =
            isShared ? 1 : chosen_[0].block.placing.blocks / static_cast<double>(chosen_.size());
        measurement.contention = std::max(measurement.contention, use.first / allAtomics / stands);
    }
    std::array<std::vector<Extent>, 3> lists;  // read, written, and both
    for (const auto& [place, extent] : extents) {
        lists[extent.isWritten].push_back(extent);
        lists[2].push_back(extent);
    }
    measurement.readBytes = bytesIn(lists[0]);
    measurement.writtenBytes = bytesIn(lists[1]);
    measurement.usedBytes = bytesIn(lists[2]);
}

std::shared_ptr<const Estimate> LaunchSample::finish() {
    History& history = lasting<History>();
    History::Known& latest = history.latest[{grid_.kernel, volumeOf(grid_.threads)}];
    if (history.launches.size() == kMostRemembered && hasRun_) history.launches.clear();
    History::Known& known = history.launches[fingerprint_];
    if (!hasRun_) return known.estimate;
    for (const Chosen& each : chosen_) {
        for (const WarpSample& warp : each.warps)
            history.allowance -= kCostOfWarp + static_cast<double>(warp.followed);
    }
    if (plainRun_) {
        const std::optional<Measurement> plain = plainRun_->result();
        latest = known = {std::make_shared<History::Sample>(
            History::Sample{plain ? *plain : measure(), loops_, history.copies,
                            latest.sample == nullptr ? 1 : latest.sample->number + 1})};
    }
    if (known.sample == nullptr) known = latest;
    const std::pair<uint64_t, size_t> size{volumeOf(grid_.blocks), grid_.dynamicSharedBytes};
    if (known.size != size || std::memcmp(&known.loops, &loops_, sizeof(loops_)) != 0) {
        known = {known.sample, size, loops_,
                 std::make_shared<Estimate>(estimateOf(grid_, known.sample->measurement,
                                                       inTermsOf(*known.sample, loops_)))};
        if (known.sample == latest.sample) latest = known;
    }
    history.allowance = std::max(history.allowance, -kFirstAllowance) +
                        kFollowedShare * known.estimate->instructions;
    return known.estimate;
}

}  // namespace primer::emulator
