#include "timing/estimate.hpp"

#include <cmath>

#include "model/device.hpp"
#include "timing/prices.hpp"

namespace primer::emulator {
namespace {

constexpr double kCyclesPerMicrosecond = card::kClockKilohertz / 1e3;

// Data that L2 can hold is taken to be there, from a copy or an earlier launch. Data that is as
// large as the whole cache pushes itself out.
double shareFromDram(double usedBytes) {
    return std::clamp((usedBytes - card::kL2HeldBytes) / (card::kL2Bytes - card::kL2HeldBytes), 0.0,
                      1.0);
}

// `typical`, with as many more turns of a loop as it takes to make `loops`.
Demand withLoops(Demand typical, const Demand& turn, double loops) {
    typical.add(turn, loops - typical.loops);
    for (double& amount : typical.amounts) amount = std::max(amount, 0.0);
    typical.clock.waitFor({});
    return typical;
}

// A block must fit, and so must the largest that __launch_bounds__ allows.
double mostRegistersFor(const Grid& grid) {
    const int bound = grid.kernel->maxThreads;
    const double threads = bound < static_cast<int>(kMaxThreads)
                               ? bound
                               : static_cast<int>(grid.warpsPerBlock() * kLanes);
    return std::floor(card::kRegistersPerMultiprocessor / threads / 8) * 8;
}

}  // namespace

Placing::Placing(const Grid& grid, ThreadSize thread, double copies)
    : blocks(copies * static_cast<double>(volumeOf(grid.blocks))),
      warps(grid.warpsPerBlock()),
      registers(std::min(thread.registers, mostRegistersFor(grid))),
      localBytes(thread.localBytes),
      multiprocessors(std::min<double>(blocks, card::kMultiprocessors)),
      mostBlocks(std::ceil(blocks / card::kMultiprocessors)) {
    const size_t sharedBytes = grid.kernel->staticSharedBytes + grid.dynamicSharedBytes;
    const double byRegisters =
        card::kRegistersPerMultiprocessor / (std::ceil(registers / 8) * 8 * kLanes * warps);
    blockLimit = std::clamp<double>(
        std::floor(byRegisters), 1,
        std::max(1, blockLimitsFor(static_cast<int>(warps * kLanes), sharedBytes).least()));
    residentBlocks = std::min(blockLimit, mostBlocks);
    l1Bytes = std::max(card::kL1Bytes - residentBlocks * static_cast<double>(sharedBytes),
                       card::kL1Bytes / 8);
}

// Three things go on at once, and each hides only part of the others: the work of a
// multiprocessor's busiest unit, the traffic beyond it, and the warps' waiting.
double microsecondsFor(const Limits& limits, double overlap, double fixedCost) {
    const auto together = [](double a, double b, double p) {
        return std::pow(std::pow(a, p) + std::pow(b, p), 1 / p);
    };
    const double inside = *std::max_element(&limits[kIssue], &limits[kL2]);
    const double running = together(together(inside, limits[kLatency], overlap),
                                    std::max(limits[kL2], limits[kDram]), card::kOverlapExponent);
    return std::max({limits[kLaunch], fixedCost + running, fixedCost + limits[kAtomics]});
}

double Estimate::busyMicroseconds() const {
    return microseconds - card::kLaunchMicroseconds;
}

void Estimate::add(const Estimate& other) {
    thread = other.thread;
    overlap += (other.overlap - overlap) * other.microseconds /
               std::max(microseconds + other.microseconds, 1.0);
    for (size_t i = 0; i < kLimitCount; ++i) limits[i] += other.limits[i];
    for (const auto sum : {&Estimate::microseconds, &Estimate::microsecondsIfFull, &Estimate::flops,
                           &Estimate::bytes})
        this->*sum += other.*sum;
}

static Estimate estimateOfCopies(const Grid& grid, double copies, const Measurement& sample,
                                 const LoopCounts& loops) {
    const Placing placing(grid, sample.thread, copies);
    const double blocks = placing.blocks;
    const Demand block = withLoops(sample.block, sample.turn, copies * loops.all / blocks);
    const Demand heaviest = withLoops(sample.block, sample.turn, loops.mostInBlock);
    const auto onBusiest = [&](Resource resource) {
        return std::max(block[resource] * placing.mostBlocks, heaviest[resource]);
    };
    // A warp has one scheduler, so a few warps cannot use them all. A long block ends up alone.
    const auto inPipe = [&](Resource pipe) {
        return std::max(block[pipe] * placing.mostBlocks /
                            std::min(1.0, placing.residentWarps() / kSchedulers),
                        heaviest[pipe] / std::min(1.0, placing.warps / kSchedulers)) /
               kCyclesPerMicrosecond;
    };

    Estimate estimate{sample.thread};
    Limits& limits = estimate.limits;
    limits[kLaunch] = card::kLaunchMicroseconds + blocks * card::kBlockMicroseconds;
    limits[kIssue] = inPipe(kIssueSlots) / kSchedulers;
    limits[kFp32] = inPipe(kFloatCycles);
    limits[kFp64] = inPipe(kDoubleCycles);
    limits[kSpecial] = inPipe(kSpecialCycles);
    limits[kTensor] = inPipe(kTensorCycles);
    limits[kL1] = onBusiest(kL1Cycles) / kCyclesPerMicrosecond;
    limits[kL2] = std::max(blocks * block[kL2Nanoseconds],
                           card::kMultiprocessorsToFillL2 * onBusiest(kL2Nanoseconds)) /
                  1e3;
    limits[kAtomics] = blocks * block[kAtomicNanoseconds] * sample.contention / 1e3;

    // When several blocks load the same bytes, L2 serves all but the first.
    const double loaded = blocks * block[kLoadedBytes];
    const double read = std::min(loaded, sample.readBytes);
    estimate.bytes = read + std::min(blocks * block[kStoredBytes], sample.writtenBytes);
    const double localBytes =
        placing.localBytes * kLanes * placing.residentWarps() * placing.multiprocessors;
    const double fromDram = shareFromDram(std::min(estimate.bytes, sample.usedBytes));
    const double dramBytes =
        fromDram * estimate.bytes + shareFromDram(localBytes) * blocks * block[kLocalBytes];
    limits[kDram] = (dramBytes / card::kDramRate + blocks * block[kDramNanoseconds]) / 1e3;

    // Each wave of blocks waits as long as its longest warp does.
    const double misses = loaded > 0 ? fromDram * read / loaded : 0;
    const auto waitingOf = [&](double turns) {
        const Demand warp = withLoops(sample.longestWarp, sample.turn, turns);
        const double cycles = (1 - misses) * warp.clock.fromL2 + misses * warp.clock.fromDram;
        return std::max(0.0, cycles - warp[kIssueSlots]) + card::kBlockLatency;
    };
    const double waves = std::ceil(placing.mostBlocks / placing.residentBlocks);
    limits[kLatency] = std::max(waves * waitingOf(copies * loops.ofLongestWarps / blocks),
                                waitingOf(loops.mostInWarp)) /
                       kCyclesPerMicrosecond;

    // Warps that share barriers wait at the same time, and so cannot cover for each other.
    const double groups =
        block[kBarrierWaits] > 0 ? placing.residentBlocks : placing.residentWarps() / kSchedulers;
    estimate.overlap = 1 + (card::kOverlapExponent - 1) * (1 - 1 / std::max(groups, 1.0));
    estimate.microseconds = microsecondsFor(limits, estimate.overlap, card::kLaunchMicroseconds);
    estimate.flops = blocks * block[kFlops];
    estimate.instructions = blocks * block[kIssueSlots];
    estimate.shareOfCard = placing.multiprocessors / card::kMultiprocessors;
    return estimate;
}

Estimate estimateOf(const Grid& grid, const Measurement& sample, const LoopCounts& loops) {
    constexpr double kCopies = 16 * card::kMultiprocessors * card::kBlocksPerMultiprocessor;
    Estimate estimate = estimateOfCopies(grid, 1, sample, loops);
    if (!isObserved()) return estimate;  // only the profiler shows the rest
    estimate.microsecondsIfFull =
        estimateOfCopies(grid, kCopies, sample, loops).busyMicroseconds() / kCopies;
    return estimate;
}

double microsecondsToMove(double readBytes, double writtenBytes) {
    const double bytes = readBytes + writtenBytes;
    return std::max(shareFromDram(bytes) * bytes / card::kDramRate,
                    readBytes / card::kL2LoadRate + writtenBytes / card::kL2StoreRate) /
           1e3;
}

}  // namespace primer::emulator
