// Barriers, shuffles and votes. The last operand of a shuffle or a vote is each lane's mask.
#include "engine/actions.hpp"
#include "engine/arithmetic/integers.hpp"
#include "engine/block.hpp"

namespace primer::emulator::actions {
namespace {

enum class Shuffle : uint32_t { Up, Down, Butterfly, Index };

// The operand c packs the mask of a lane's segment with the last lane that may be read.
template <Shuffle kind>
void shuffleLanes(Step& step) {
    const size_t first = step.instruction->destinations;
    const uint32_t* values = step.values(first);
    const uint32_t* bs = step.values(first + 1);
    const uint32_t* cs = step.values(first + 2);
    PerLane<uint32_t> sources;
    PerLane<uint32_t> isInRange;
    for (int lane = 0; lane < static_cast<int>(kLanes); ++lane) {
        const int b = static_cast<int>(bs[lane] & 31);
        const int segment = static_cast<int>(cs[lane] >> 8 & 31);
        const int limit = (lane & segment) | (static_cast<int>(cs[lane] & 31) & ~segment);
        const int source = kind == Shuffle::Up          ? lane - b
                           : kind == Shuffle::Down      ? lane + b
                           : kind == Shuffle::Butterfly ? lane ^ b
                                                        : (lane & segment) | (b & ~segment);
        isInRange[lane] = kind == Shuffle::Up ? source >= limit : source <= limit;
        sources[lane] = isInRange[lane] != 0 ? source : lane;
    }
    PerLane<uint32_t> results;
    for (unsigned lane = 0; lane < kLanes; ++lane) results[lane] = values[sources[lane]];

    // The value of a lane that takes no part is undefined. An H100 gives 0.
    const uint32_t* masks = step.values(first + 3);
    forEachLane(step.lanes == kAllLanes ? 0 : step.lanes, [&](unsigned lane) {
        if (hasLane(step.lanes, sources[lane])) return;
        results[lane] = 0;
        if (!hasLane(masks[lane], sources[lane])) return;
        notify(&WarpObserver::noticed,
               Hazard{Hazard::Kind::AbsentLane, step.site(), Lanes{1} << lane, "", sources[lane]});
    });
    step.write(0, results);
    if (first > 1) step.write(1, isInRange);
}

enum class Vote : uint32_t { All, Any, Uniform, Ballot };

void voteInWarp(Step& step) {
    const Lanes yes = lanesWhere(step.values(1));
    const auto kind = static_cast<Vote>(step.options());
    PerLane<uint32_t> results;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        const Lanes voters = step.values(2)[lane] & step.lanes;
        const Lanes ballot = yes & voters;
        results[lane] = kind == Vote::Ballot ? ballot
                        : kind == Vote::Any
                            ? ballot != 0
                            : ballot == voters || (kind == Vote::Uniform && ballot == 0);
    }
    step.write(0, results);
}

}  // namespace

// bar.sync id, threads; bar.arrive id, threads; bar.red result, id, threads, vote
void arriveAtBarrier(Step& step) {
    const unsigned first = firstLane(step.lanes);
    const size_t idOperand = step.instruction->destinations;
    const unsigned id = step.options() != kOfTile ? step.values(idOperand)[first] % 16
                                                  : 16 + step.values(idOperand)[first] % 32;
    const bool hasCount = step.operandCount() > 2 * idOperand + 1;
    const unsigned threads = hasCount ? step.values(idOperand + 1)[first] : 0;
    if (!hasCount) notify(&WarpObserver::reachedBarrier, step.lanes, step.site());
    step.warp->block.arrive(*step.warp, id, threads);
}

void arriveInCluster(Step& step) {
    step.warp->block.cluster.arrive(*step.warp, step.lanes, step.opcode().has("relaxed"));
}

void waitInCluster(Step& step) {
    step.warp->block.cluster.waitAtBarrier(*step.warp);
}

void setRegisterCount(Step& step) {
    step.warp->block.setRegisters(*step.warp, step.values(0)[firstLane(step.lanes)]);
}

void gridBarrier(Step& step) {
    if (!step.warp->block.launch.grid.isCooperative) {
        failLanes(
            step.lanes, cudaErrorLaunchFailure,
            {FaultId::GridBarrierInOrdinaryLaunch,
             {},
             {"grid.sync() works only if all blocks run at once, which <<<>>> does not promise. "
              "A GPU stops the kernel here."},
             "launch the kernel with cudaLaunchCooperativeKernel."});
    }
    step.warp->block.requestGridBarrier(*step.warp);
}

void isGridCooperative(Step& step) {
    step.fill<uint32_t>(0, step.warp->block.launch.grid.isCooperative);
}

ptx::Action shuffle(const ptx::Opcode& opcode) {
    return opcode.has("up")     ? vectorised<shuffleLanes<Shuffle::Up>>()
           : opcode.has("down") ? vectorised<shuffleLanes<Shuffle::Down>>()
           : opcode.has("bfly") ? vectorised<shuffleLanes<Shuffle::Butterfly>>()
                                : vectorised<shuffleLanes<Shuffle::Index>>();
}

ptx::Action vote(const ptx::Opcode& opcode) {
    const Vote kind = opcode.has("all")   ? Vote::All
                      : opcode.has("any") ? Vote::Any
                      : opcode.has("uni") ? Vote::Uniform
                                          : Vote::Ballot;
    return {voteInWarp, static_cast<uint32_t>(kind)};
}

void match(Step& step) {
    const size_t first = step.instruction->destinations;
    const bool needsAll = step.opcode().has("all");
    PerLane<uint32_t> results{};
    PerLane<uint32_t> areAllEqual{};
    forEachLane(step.lanes, [&](unsigned lane) {
        const Lanes members = step.values(first + 1)[lane] & step.lanes;
        forEachLane(members, [&](unsigned other) {
            results[lane] |= Lanes{step.bits(first, other) == step.bits(first, lane)} << other;
        });
        areAllEqual[lane] = results[lane] == members;
        if (needsAll && results[lane] != members) results[lane] = 0;
    });
    step.write(0, results);
    if (first > 1) step.write(1, areAllEqual);
}

void reduceLanes(Step& step) {
    const ptx::Opcode& opcode = step.opcode();
    const auto combine = opcode.has("add")   ? &scalar::wrappingAdd<uint32_t>
                         : opcode.has("min") ? &scalar::smaller<uint32_t>
                         : opcode.has("max") ? &scalar::larger<uint32_t>
                         : opcode.has("and") ? &scalar::bitAnd<uint32_t>
                         : opcode.has("or")  ? &scalar::bitOr<uint32_t>
                                             : &scalar::bitXor<uint32_t>;
    // With the top bit flipped, signed numbers have the order of unsigned ones.
    const uint32_t flip = opcode.types[0].isSigned() && !opcode.has("add") ? 1U << 31 : 0;
    PerLane<uint32_t> results{};
    for (Lanes rest = step.lanes; rest != 0;) {
        const Lanes group = (step.values(2)[firstLane(rest)] | (rest & -rest)) & rest;
        uint32_t result = step.values(1)[firstLane(group)] ^ flip;
        forEachLane(group & (group - 1),
                    [&](unsigned lane) { result = combine(result, step.values(1)[lane] ^ flip); });
        forEachLane(group, [&](unsigned lane) { results[lane] = result ^ flip; });
        rest &= ~group;
    }
    step.write(0, results);
}

void elect(Step& step) {
    const size_t first = step.instruction->destinations;
    forEachLane(step.lanes, [&](unsigned lane) {
        const unsigned leader = firstLane((step.values(first)[lane] & step.lanes) | 1U << lane);
        step.set(0, lane, leader);
        if (first > 1) step.set(1, lane, lane == leader);
    });
}

void activeMask(Step& step) {
    step.fill(0, step.lanes);
}

// A thread sleeps because it is waiting for another.
void sleepBriefly(Step& step) {
    step.warp->polled(reinterpret_cast<uint64_t>(step.instruction));
}

}  // namespace primer::emulator::actions
