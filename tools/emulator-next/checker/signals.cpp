#include "checker/signals.hpp"

#include <algorithm>
#include <utility>

namespace primer::emulator {
namespace {

void advance(Time& time, Time to) {
    time = std::max(time, to);
}

// A flag may be written as half of a wider word, and read whole.
uintptr_t locationOf(const void* address) {
    return reinterpret_cast<uintptr_t>(address) / 8;
}

}  // namespace

bool Published::covers(Record record) const {
    const auto isBefore = [&](const std::map<unsigned, Time>& times, unsigned key) {
        const auto found = times.find(key);
        return found != times.end() && record.time() < found->second;
    };
    return record.time() < byAll || isBefore(byWarp, record.thread() / kLanes) ||
           isBefore(byThread, record.thread());
}

void Fences::add(unsigned thread, Cover cover) {
    ofThread_[thread] = cover;
    latest_ = cover.own;
}

void Fences::lanesMet(unsigned warp, unsigned lanes) {
    forEachLane(lanes, [&](unsigned lane) {
        advance(beforeMeeting_[warp], ofThread_[warp * kLanes + lane].own);
    });
}

bool Fences::publish(unsigned thread, Time blockStart, Published& published) const {
    const Cover& cover = ofThread_[thread];
    const Time byAll = std::max(cover.block, beforeBarrier_);
    const Time byWarp = std::max(cover.warp, beforeMeeting_[thread / kLanes]);
    const Time enough = std::max(byAll, blockStart);
    advance(published.byAll, byAll);
    if (byWarp > enough) advance(published.byWarp[thread / kLanes], byWarp);
    if (cover.own > enough) advance(published.byThread[thread], cover.own);
    return std::max({byAll, byWarp, cover.own}) > blockStart;
}

// A kernel in another stream may have left a signal for this one.
void Signals::launchBegan(bool hasRivals) {
    acrossBlocks_.clear();
    if (!hasRivals) lastGiven_.clear();
}

void Signals::blockBegan(uint64_t turn, Time now) {
    turn_ = turn;
    blockStart_ = now;
    if (std::exchange(hasFenced_, false)) withinBlock_ = {};
    if (ofAnyThread_ != 0) ofThread_ = {};
    ofAnyThread_ = ofBlock_ = 0;
}

void Signals::barrierPassed() {
    anyFences_.barrierPassed();
    deviceFences_.barrierPassed();
    ofBlock_ = ofAnyThread_;
}

void Signals::lanesMet(unsigned warp, unsigned lanes) {
    if (hasFenced_) {
        anyFences_.lanesMet(warp, lanes);
        deviceFences_.lanesMet(warp, lanes);
    }
    if (ofAnyThread_ == 0) return;
    Time known = 0;
    forEachLane(lanes, [&](unsigned lane) { advance(known, ofThread_[warp * kLanes + lane]); });
    forEachLane(lanes, [&](unsigned lane) { ofThread_[warp * kLanes + lane] = known; });
}

void Signals::fenced(unsigned thread, Scope scope, Fences::Cover cover) {
    hasFenced_ = true;
    anyFences_.add(thread, cover);
    if (scope == Scope::Device) deviceFences_.add(thread, cover);
}

void Signals::give(unsigned thread, const void* address, Time now) {
    if (!hasFenced_ || !anyFences_.publish(thread, blockStart_, withinBlock_)) return;
    deviceFences_.publish(thread, blockStart_, acrossBlocks_[turn_]);
    lastGiven_[locationOf(address)] = now;
}

void Signals::take(unsigned thread, const void* address, bool isShared) {
    if (lastGiven_.empty()) return;
    const auto given = lastGiven_.find(locationOf(address));
    if (given == lastGiven_.end() || (isShared && given->second < blockStart_)) return;
    advance(ofThread_[thread], given->second);
    advance(ofAnyThread_, given->second);
}

bool Signals::hasReached(Record record, uint64_t turn, unsigned thread) const {
    if (record.time() > knownTo(thread)) return false;
    if (record.isSignal()) return true;
    if (turn == turn_) return withinBlock_.covers(record);
    const auto published = acrossBlocks_.find(turn);
    return published != acrossBlocks_.end() && published->second.covers(record);
}

}  // namespace primer::emulator
