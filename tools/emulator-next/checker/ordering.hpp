// Decides whether an earlier access is certain to come before the running thread's on a GPU too.
//
// Blocks run one after another, so comparing an access's time with when the launch, the block and
// the last barrier began says what separates it from now.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "checker/signals.hpp"

namespace primer::emulator {

class Ordering {
public:
    Time now() const { return now_; }
    Time tick() { return ++now_; }
    bool isInThisLaunch(Record record) const { return record.time() >= launchStart_; }
    bool isInThisBlock(Record record) const { return record.time() >= blockStart_; }

    // `horizon` is when the oldest operation began that may run beside this launch.
    void launchBegan(Time horizon);
    void blockBegan(const Running& current);
    void barrierPassed();
    void lanesMet(unsigned warp, unsigned lanes);
    void fenced(unsigned thread, Scope scope);
    Signals& signals() { return signals_; }

    // The quick test. Shared memory is new in each block, so there only this block counts.
    PRIMER_INLINE bool isPlainlyBefore(Record earlier, bool isShared, unsigned self) const {
        if (earlier.time() < (isShared ? barrierTime_ : horizon_)) return true;
        return earlier.time() >= blockStart_ &&
               (earlier.time() < barrierTime_ || earlier.thread() == self);
    }

    // There is room for one reader. An earlier one that is still unordered is the one that a later
    // write is most likely to conflict with. This is true only if the access is surely such a one.
    PRIMER_INLINE bool mayStayAsReader(Record earlier, unsigned self) const {
        if (!isInThisLaunch(earlier) || earlier.time() <= signals_.knownTo(self)) return false;
        return earlier.time() >= anyLanesMet_[self / kLanes] || !isInThisBlock(earlier) ||
               earlier.thread() / kLanes != self / kLanes;
    }

    // The full test, for an access of this launch that failed the quick one.
    bool isUnordered(Record earlier, unsigned self) const;

    uint64_t blockOf(Record record) const { return blocks_[turnOf(record)].number; }

private:
    struct Block {
        Time start;
        uint64_t number;
    };

    uint64_t turnOf(Record record) const;

    Time now_ = 0;
    Time horizon_ = 0;
    Time launchStart_ = 0;
    Time blockStart_ = 0;
    Time barrierTime_ = 0;
    std::vector<Block> blocks_;  // by turn
    std::array<Time, kMaxThreads / kLanes> anyLanesMet_{};
    std::array<Time, kMaxThreads / kLanes> wholeWarpMet_{};
    std::array<std::array<Time, kLanes>, kMaxThreads> laneMet_{};
    Signals signals_;
};

}  // namespace primer::emulator
