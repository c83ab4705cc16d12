// Decides whether an earlier access is certain to come before the running thread's on a GPU too.
//
// Time ticks at each block, barrier, meeting of lanes and fence. Blocks run one after another, so
// comparing an access's time with when the launch, the block and the last barrier began says what
// separates it from now.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "scheduler/scheduler.hpp"

namespace primer::emulator {

// Who made an access, when and where, in 8 bytes. All zero if there was none.
// Packed by hand: compilers build bit-fields through memory, which doubles the checker's time.
class Record {
public:
    enum Style { Plain, Volatile, Atomic };

    Record() = default;
    Record(uint64_t when, uint64_t who, uint64_t where, Style how)
        : bits_(when << 28 | who << 18 | where << 2 | static_cast<uint64_t>(how)) {}

    uint64_t time() const { return bits_ >> 28; }
    unsigned thread() const { return bits_ >> 18 & 0x3ff; }
    unsigned site() const { return bits_ >> 2 & 0xffff; }
    Style style() const { return static_cast<Style>(bits_ & 3); }

private:
    uint64_t bits_ = 0;
};

class Ordering {
public:
    uint64_t now() const { return now_; }
    bool isInThisLaunch(Record record) const { return record.time() >= launchStart_; }
    bool isInThisBlock(Record record) const { return record.time() >= blockStart_; }
    bool isSinceBarrier(Record record) const { return record.time() >= barrierTime_; }

    void launchBegan() {
        blocks_.clear();
        launchStart_ = ++now_;
    }
    void blockBegan() {
        blockStart_ = barrierTime_ = ++now_;
        blocks_.push_back({blockStart_, 0});
    }
    void barrierPassed() { barrierTime_ = ++now_; }
    void fenced() { blocks_.back().lastFence = now_++; }

    // The running thread read an atomic or volatile value, which may be another thread's signal.
    void acquired() { blockAcquired_ = threadAcquired_[running.thread] = now_; }

    void lanesMet(unsigned warp, unsigned lanes) {
        ++now_;
        if (lanes == ~0U) {
            wholeWarpMet_[warp] = now_;
            return;
        }
        // Each lane also learns whom the others have met.
        std::array<uint64_t, kLanes> known{};
        forEachLane(lanes, [&](unsigned lane) {
            const auto& met = laneMet_[warp * kLanes + lane];
            for (unsigned other = 0; other < kLanes; ++other)
                known[other] = std::max(known[other], met[other]);
            known[lane] = now_;
        });
        forEachLane(lanes, [&](unsigned lane) { laneMet_[warp * kLanes + lane] = known; });
    }

    // Shared memory is new in each block, so there an earlier block's access means nothing.
    bool isConcurrent(Record earlier, bool isShared) const {
        return earlier.time() >= (isShared ? blockStart_ : launchStart_) && isUnordered(earlier);
    }

    // For an access of this launch.
    bool isUnordered(Record earlier) const {
        if (!isInThisBlock(earlier)) {
            return blockAcquired_ < blockStart_ || !isPublished(earlier, blocks_[blockOf(earlier)]);
        }
        const unsigned self = running.thread;
        if (earlier.thread() == self || earlier.time() < barrierTime_) return false;
        if (earlier.thread() / kLanes == self / kLanes &&
            earlier.time() <
                std::max(wholeWarpMet_[self / kLanes], laneMet_[self][earlier.thread() % kLanes])) {
            return false;
        }
        return threadAcquired_[self] <= earlier.time() || !isPublished(earlier, blocks_.back());
    }

    size_t blockOf(Record record) const {
        const auto startedBy = [&](const Block& block) { return block.start <= record.time(); };
        return std::partition_point(blocks_.begin(), blocks_.end(), startedBy) - blocks_.begin() -
               1;
    }

private:
    struct Block {
        uint64_t start;
        uint64_t lastFence;
    };

    // A fence publishes what came before it, and the atomic after it that gives the signal.
    static bool isPublished(Record record, const Block& block) {
        return record.style() == Record::Atomic ? block.lastFence != 0
                                                : record.time() <= block.lastFence;
    }

    uint64_t now_ = 0;
    uint64_t launchStart_ = 0;
    uint64_t blockStart_ = 0;
    uint64_t barrierTime_ = 0;
    uint64_t blockAcquired_ = 0;
    std::vector<Block> blocks_;
    std::array<uint64_t, kMaxThreads> threadAcquired_{};
    std::array<uint64_t, kMaxThreads / kLanes> wholeWarpMet_{};
    std::array<std::array<uint64_t, kLanes>, kMaxThreads> laneMet_{};
};

}  // namespace primer::emulator
