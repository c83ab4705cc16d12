// Instructions for which a warp's lanes wait for each other: __syncwarp, shuffles, votes, and the
// tensor cores'.
#include <algorithm>

#include "engine/block.hpp"

namespace primer::emulator {
namespace {

const uint32_t* masksOf(const ptx::Instruction& instruction, char* registers) {
    return reinterpret_cast<const uint32_t*>(instruction.operands.back().in(registers));
}

}  // namespace

bool Warp::isMeetingComplete() const {
    if (step_.instruction->flow == ptx::Flow::WholeWarp) return step_.lanes == kAllLanes;
    if (step_.isWhole) return true;
    const uint32_t* masks = masksOf(*step_.instruction, step_.registers);
    Lanes named = 0;
    forEachLane(step_.lanes, [&](unsigned lane) { named |= masks[lane]; });
    return (named & alive_ & ~step_.lanes) == 0;
}

// Only the lanes that name each other have met.
void Warp::meet(Step& step) {
    if (!isObserved() || step.instruction->flow == ptx::Flow::WholeWarp) {
        // Nothing orders a tile's stores before what the lanes do next.
        notify(&WarpObserver::lanesMet, step.lanes);
        step.instruction->action.run(step);
        return;
    }
    PerLane<Lanes> masks;
    std::copy_n(masksOf(*step.instruction, step.registers), kLanes, masks.begin());
    step.instruction->action.run(step);
    for (Lanes rest = step.lanes; rest != 0;) {
        const Lanes group = (masks[firstLane(rest)] | (rest & -rest)) & rest;
        notify(&WarpObserver::lanesMet, group);
        rest &= ~group;
    }
}

// Since Volta, lanes may meet at different instructions, if those are of one kind and have one
// mask.
bool Warp::meetAcrossPaths() {
    PerLane<const ptx::Instruction*> instructions;
    PerLane<Lanes> masks;
    Lanes waiting = 0;
    for (const Path& path : paths_) {
        if (path.next->flow != ptx::Flow::Meeting) continue;
        waiting |= path.lanes & meeting_;
        forEachLane(path.lanes, [&](unsigned lane) {
            instructions[lane] = path.next;
            masks[lane] = masksOf(*path.next, path.frame->registers())[lane];
        });
    }
    bool hasMet = false;
    while (waiting != 0) {
        const unsigned first = firstLane(waiting);
        Lanes group = 0;
        forEachLane(waiting, [&](unsigned lane) {
            if (masks[lane] == masks[first] &&
                instructions[lane]->opcode == instructions[first]->opcode &&
                instructions[lane]->destinations == instructions[first]->destinations)
                group |= Lanes{1} << lane;
        });
        waiting &= ~group;
        if ((masks[first] & alive_ & ~group) != 0) continue;
        meetAcrossPaths(group);
        hasMet = true;
    }
    return hasMet;
}

// Gathers the paths' operands into one set of registers, runs the action, and hands the results
// back.
void Warp::meetAcrossPaths(Lanes group) {
    meeting_ &= ~group;
    std::vector<Path> parts;
    for (Path& path : paths_) {
        if ((path.lanes & group) != 0) parts.push_back({path.next, path.frame, path.lanes & group});
        path.lanes &= ~group;
    }
    paths_.erase(std::remove_if(paths_.begin(), paths_.end(),
                                [](const Path& path) { return path.lanes == 0; }),
                 paths_.end());

    ptx::Instruction joined = *parts[0].next;
    std::vector<PerLane<uint64_t>> registers(joined.operands.size());
    for (size_t i = 0; i < registers.size(); ++i)
        joined.operands[i].place = i * sizeof(registers[0]);
    Step all{&joined, reinterpret_cast<char*>(registers.data()), group, false, this};
    const auto enter = [&](const Path& part) {
        frame_ = part.frame;
        step_ = {part.next, frame_->registers(), part.lanes, false, this};
    };
    for (const Path& part : parts) {
        enter(part);
        if (block.launch.isTraced) notify(&WarpObserver::executing, *part.next, part.lanes);
        for (size_t i = joined.destinations; i < registers.size(); ++i)
            forEachLane(part.lanes, [&](unsigned lane) { all.set(i, lane, step_.bits(i, lane)); });
    }
    meet(all);
    for (const Path& part : parts) {
        enter(part);
        for (size_t i = 0; i < joined.destinations; ++i)
            forEachLane(part.lanes, [&](unsigned lane) { step_.set(i, lane, all.bits(i, lane)); });
        parkAt(part.next + 1);
    }
}

void Warp::reportIfDivergent() {
    for (const Path& path : paths_) {
        if ((path.lanes & meeting_) == 0) continue;
        frame_ = path.frame;
        step_.instruction = path.next;
        const Running thread = running.inThread(number * kLanes + firstLane(path.lanes));
        if (path.next->flow == ptx::Flow::WholeWarp) {
            reportAndEnd(
                {FaultId::DivergentWarpInstruction,
                 callers(),
                 {path.next->opcode->name + " needs all 32 lanes of a warp, but lane " +
                  std::to_string(firstLane(~path.lanes)) +
                  " has exited, has taken another branch, or does not exist."},
                 "launch a multiple of 32 threads per block, and let a whole warp take each "
                 "branch around this call.",
                 thread});
        }
        reportAndEnd(
            {FaultId::DivergentWarpBarrier,
             callers(),
             {"The thread waits for every lane in its mask, and some of them are waiting "
              "somewhere else."},
             "move the call out of the branch, or name only the lanes that take it in the mask.",
             thread});
    }
}

}  // namespace primer::emulator
