#include "checker/ordering.hpp"

namespace primer::emulator {

void Ordering::launchBegan(Time horizon) {
    blocks_.clear();
    launchStart_ = tick();
    horizon_ = std::min(horizon, launchStart_);
    signals_.launchBegan(horizon_ < launchStart_);
}

void Ordering::blockBegan(const Running& current) {
    blockStart_ = barrierTime_ = tick();
    blocks_.push_back({blockStart_, current.block});
    signals_.blockBegan(current.turn, blockStart_);
}

void Ordering::barrierPassed() {
    barrierTime_ = tick();
    signals_.barrierPassed();
}

void Ordering::lanesMet(unsigned warp, unsigned lanes) {
    anyLanesMet_[warp] = tick();
    signals_.lanesMet(warp, lanes);
    if (lanes == ~0U) {
        wholeWarpMet_[warp] = now_;
        return;
    }
    // Each lane also learns whom the others have met.
    std::array<Time, kLanes> known{};
    forEachLane(lanes, [&](unsigned lane) {
        const auto& met = laneMet_[warp * kLanes + lane];
        for (unsigned other = 0; other < kLanes; ++other)
            known[other] = std::max(known[other], met[other]);
        known[lane] = now_;
    });
    forEachLane(lanes, [&](unsigned lane) { laneMet_[warp * kLanes + lane] = known; });
}

void Ordering::fenced(unsigned thread, Scope scope) {
    signals_.fenced(thread, scope, {tick(), anyLanesMet_[thread / kLanes], barrierTime_});
}

bool Ordering::isUnordered(Record earlier, unsigned self) const {
    if (isInThisBlock(earlier) && earlier.thread() / kLanes == self / kLanes &&
        earlier.time() <
            std::max(wholeWarpMet_[self / kLanes], laneMet_[self][earlier.thread() % kLanes])) {
        return false;
    }
    return earlier.time() > signals_.knownTo(self) ||
           !signals_.hasReached(earlier, turnOf(earlier), self);
}

uint64_t Ordering::turnOf(Record record) const {
    const auto startedBy = [&](const Block& block) { return block.start <= record.time(); };
    return std::partition_point(blocks_.begin(), blocks_.end(), startedBy) - blocks_.begin() - 1;
}

}  // namespace primer::emulator
