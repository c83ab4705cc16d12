// Follows a block's asynchronous copies until their threads wait for them. Until then the records
// of a copy's destination have a time in the far future, so every access conflicts with the copy.
#include <array>
#include <vector>

#include "checker/checks.hpp"

namespace primer::emulator {
namespace {

class PendingCopies final : public WarpObserver {
public:
    void launchBegan(const Running& current) override { running_ = &current; }

    void asyncCopiesStarted(const Request& writes) override {
        forEachLane(writes.lanes, [&](unsigned lane) {
            Region* region = writes.regionOf(lane);
            const Access write = writes.accessOf(lane);
            if (region == nullptr || !region->holds(write.address, write.bytes)) return;
            const unsigned thread = running_->thread + lane;
            threads_[thread].push_back({region, region->offsetOf(write.address), write.bytes});
            ++count_;
            postdate(threads_[thread].back(), thread, 0, Record::kUncommitted);
        });
    }

    void asyncCopiesCommitted(Lanes lanes) override {
        forEachLane(lanes, [&](unsigned lane) {
            const unsigned thread = running_->thread + lane;
            for (Copy& copy : threads_[thread]) {
                if (copy.commits++ == 0)
                    postdate(copy, thread, Record::kUncommitted, Record::kPending);
            }
        });
    }

    void asyncCopiesAwaited(Lanes lanes, size_t groupsLeft) override {
        forEachLane(lanes, [&](unsigned lane) { finish(running_->thread + lane, groupsLeft + 1); });
    }

    void blockEnded() override {
        for (unsigned thread = 0; count_ > 0; ++thread) finish(thread, 0);
    }

private:
    struct Copy {
        Region* region;
        size_t offset;
        size_t bytes;
        size_t commits = 0;  // by its thread, since it started
    };

    // Changes the time of those of its records that have at least the time `from`.
    static void postdate(const Copy& copy, unsigned thread, Time from, Time to) {
        Shadow& shadow = shadowOf(*copy.region);
        Record* writes = shadow.change(shadow.writes, to);
        for (size_t at = copy.offset; at < copy.offset + copy.bytes; at += shadow.cellBytes()) {
            Record& write = writes[at >> shadow.shift];
            if (write.time() >= from) write = {to, thread, write.site(), Record::Plain};
        }
    }

    // The copies count as written now, so other threads need a barrier after the wait.
    void finish(unsigned thread, size_t leastCommits) {
        std::vector<Copy>& copies = threads_[thread];
        auto copy = copies.begin();
        for (; copy != copies.end() && copy->commits >= leastCommits; ++copy, --count_)
            postdate(*copy, thread, Record::kPending, timeline_.ordering.now());
        copies.erase(copies.begin(), copy);
    }

    Timeline& timeline_ = lasting<Timeline>();
    const Running* running_ = nullptr;
    std::array<std::vector<Copy>, kMaxThreads> threads_;
    size_t count_ = 0;
};

}  // namespace

void addPendingCopies() {
    addObserver(new PendingCopies);
}

}  // namespace primer::emulator
