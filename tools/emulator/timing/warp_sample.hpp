// Follows the warps of one block, and adds up what they would ask of the card.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "engine/step.hpp"
#include "model/access.hpp"
#include "timing/estimate.hpp"
#include "timing/prices.hpp"

namespace primer::emulator {

// The addresses between which an instruction has used an array.
struct Extent {
    uintptr_t low = UINTPTR_MAX;
    uintptr_t high = 0;
    uintptr_t endOfArray = 0;
    bool isWritten = false;
    double growth = 0;  // how many times as far again it may have gone unwatched

    void cover(uintptr_t from, uintptr_t to, const Region& array, bool writes) {
        *this = {std::min(low, from), std::max(high, to),
                 reinterpret_cast<uintptr_t>(array.start) + array.bytes, writes, growth};
    }
};

// What the warps of a sampled block share.
struct BlockSample {
    Placing placing;

    // For each sector of each line, its warp's kRequestedBytes when it was last loaded, plus one.
    std::unordered_map<uintptr_t, std::array<float, 4>> lastLoads{};
    std::map<std::pair<Site, const Region*>, Extent> extents{};
    std::map<uintptr_t, double> atomicQueues{};  // the nanoseconds that each is busy
    std::array<Cycles, 4> barrierArrivals{};     // the latest, for a few barriers in a row
    std::map<const char*, Cycles> mbarrierArrivals{};
};

class WarpSample {
public:
    // A loop's instructions lie together, and the last one branches back to the first.
    struct Loop {
        const ptx::Instruction* first;
        const ptx::Instruction* last;
        unsigned depth;   // of calls
        Demand before{};  // after its first turn
        unsigned turns = 0;

        bool holds(const ptx::Instruction* instruction, unsigned callDepth) const {
            return callDepth > depth ||
                   (callDepth == depth && first <= instruction && instruction <= last);
        }
    };

    explicit WarpSample(BlockSample& block) : block_(block) {}

    void executing(const Step& step);
    void accessed(const Request& request);

    // The running path has branched back, and the warp has now done so `loops` times.
    void looped(const Loop& loop, uint64_t loops, bool isPolling);

    // Once a loop has taken enough turns, the engine runs the rest unwatched. They are taken to
    // cost as much as the first did. Call resume() when the warp has left the loop.
    const Loop* skippedLoop() const { return isSkipping_ ? &loops_.back() : nullptr; }
    void resume(uint64_t loops);

    Demand total;
    Demand inLoops;         // the part of that which grows with the number of turns
    uint64_t followed = 0;  // instructions

private:
    // A load whose value a register may still hold.
    struct HeldLoad {
        uintptr_t key = 0;
        uint64_t stores = 0;
        unsigned bytes = 0;  // one bit for each, of 16
    };

    void finishInstruction();
    Cycles& readyTimeOf(const ptx::Operand& operand);
    void stallUntil(Cycles time);

    // warp_accesses.cpp
    void useL1(double cycles, Cycles latency);
    bool isLeftOutByCompiler(const Request& request, bool isShared);
    void accessLocal(const Step& step);
    void accessShared(const Request& request);
    void accessGlobal(const Request& request, const Region& region);
    unsigned missesIn(uintptr_t line, unsigned sectors, bool isInTable);
    void queueAtomics(const Request& request);

    BlockSample& block_;
    const ptx::Instruction* instruction_ = nullptr;
    const Price* price_ = nullptr;
    Cycles start_;  // of that instruction
    Cycles end_;

    std::vector<Cycles> readyTimes_;      // of the registers
    Cycles floor_;                        // no instruction can be moved before this
    std::array<Cycles, 2> lastStores_{};  // to global and to shared memory
    std::array<uint64_t, 2> stores_{1, 1};
    std::array<HeldLoad, 128> heldLoads_{};
    Cycles copiesEnd_;
    std::deque<Cycles> copyGroups_;
    unsigned barriers_ = 0;

    std::vector<Loop> loops_;  // the innermost is last
    Demand atLastTurn_;
    double slotsAtLastStall_ = 0;
    unsigned overlappedTurns_ = 0;
    bool isSkipping_ = false;
};

}  // namespace primer::emulator
