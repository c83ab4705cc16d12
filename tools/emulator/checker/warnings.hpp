// Things in host code that are legal, but hardly ever meant.
#pragma once

#include <map>
#include <set>

#include "checker/checks.hpp"

namespace primer::emulator {

// A timer, a launch, and a timer again with no wait. What the program does next shows whether it
// meant something else by that.
class TimerWarning final : public Observer {
public:
    void operationBegan(const std::shared_ptr<Operation>& operation, bool /*waits*/) override {
        if (!std::holds_alternative<Grid>(operation->work)) return;
        decide();
        if (!start_.empty()) launch_ = operation->caller.site;
    }

    void hostWaited(bool explicitly) override {
        start_.clear();
        launch_ = nullptr;
        if (!suspect_) return;
        suspect_->isLikely = true;
        suspect_->sawExplicitWait = suspect_->sawExplicitWait || explicitly;
    }

    void timerRead(Site site) override {
        const MachineLock lock;
        std::vector<Site> callers = callersFrom(site);
        // Timing the launch alone and then the kernel too is a lesson in many courses.
        if (suspect_ && suspect_->sawExplicitWait && callers != suspect_->start) suspect_.reset();
        // Timers come in pairs, so after an odd number of readings one is running.
        if (launch_ != nullptr) suspect_ = {start_, callers, launch_, readings_ % 2 == 1, false};
        ++readings_;
        start_ = std::move(callers);
        launch_ = nullptr;
    }

    void programEnded() override { decide(); }

private:
    struct Suspect {
        std::vector<Site> start;
        std::vector<Site> stop;
        Site launch;
        bool isLikely;
        bool sawExplicitWait;
    };

    void decide() {
        const std::optional<Suspect> suspect = std::exchange(suspect_, std::nullopt);
        if (!suspect || !suspect->isLikely || !faults::isFirst(suspect->launch)) return;
        report(
            {FaultId::TimerStoppedEarly,
             {suspect->launch},
             {"A launch returns at once. The timer that is read next, at " +
              lineOf(firstOwnOf(suspect->stop)) + ", measures the launch and not the kernel."},
             "call cudaDeviceSynchronize() before you stop the timer, or time with CUDA events."});
    }

    std::vector<Site> start_;  // the last reading, if the host has not waited since
    Site launch_ = nullptr;
    size_t readings_ = 0;
    std::optional<Suspect> suspect_;
};

// Setting up some buffers and never freeing them does no harm. Allocating anew for each launch
// uses up the device.
class LeakWarning final : public Observer {
public:
    void launchBegan(const Running& /*running*/) override { ++launches_; }

    void allocated(Region& region) override {
        if (region.origin == Region::Origin::Allocation) live_[&region] = launches_;
    }

    void released(const Region& region) override { live_.erase(&region); }
    void resetting(int device) override { reportLeaks(device); }
    void programEnded() override { reportLeaks(std::nullopt); }

private:
    // After a reset, the program can still free the memory of the other devices.
    void reportLeaks(std::optional<int> device) const {
        std::map<Site, std::tuple<std::set<uint64_t>, size_t, size_t>> leaks;
        for (const auto& [region, launchesBefore] : live_) {
            if (device && region->device != *device) continue;
            auto& [rounds, count, bytes] = leaks[region->allocatedAt];
            rounds.insert(launchesBefore);
            ++count;
            bytes += region->bytes;
        }
        for (const auto& [site, leak] : leaks) {
            const auto& [rounds, count, bytes] = leak;
            if (rounds.size() < kRoundsThatShowALeak && count < kCountThatShowsALeak) continue;
            report(
                {FaultId::RepeatedLeak,
                 {site},
                 {"This line allocated " + std::to_string(count) + " times (" +
                  std::to_string(bytes) +
                  " bytes in all), and nothing freed them. A longer run would use up the memory."},
                 "free the memory when you are done with it, or allocate it once, outside the "
                 "loop."});
        }
    }

    static constexpr size_t kRoundsThatShowALeak = 10;
    static constexpr size_t kCountThatShowsALeak = 100;  // even with no launches between

    std::map<const Region*, uint64_t> live_;  // with the number of launches before each
    uint64_t launches_ = 0;
};

}  // namespace primer::emulator
