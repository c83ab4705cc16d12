// cpu-nvcc --profile: traces each lane, and counts what its warp's requests would cost.
#include <algorithm>
#include <deque>
#include <map>
#include <tuple>
#include <utility>

#include "counters/activity.hpp"
#include "counters/profile.hpp"
#include "counters/requests.hpp"
#include "emulator/checks.h"
#include "model/fault.hpp"

namespace primer::emulator {
namespace {

constexpr size_t kMaxStepsPerWarp = 50'000'000;

// nvcc does not load a value again while a register still holds it. The program is compiled
// without optimisation here, so this stands in for that.
class Registers {
public:
    // Returns whether the request is a load that nvcc could leave out.
    bool absorb(const Request& request) {
        std::deque<Request>& held = held_[request.step.isShared ? 1 : 0];
        if (request.step.kind != Access::Kind::Read)
            held.clear();  // the store may overlap any of them
        if (request.step.kind == Access::Kind::Atomic || isNeverLeftOut(request.step.manner))
            return false;
        if (std::any_of(held.begin(), held.end(),
                        [&](const Request& earlier) { return covers(earlier, request); }))
            return true;
        held.push_front(request);
        if (held.size() > kHeld) held.pop_back();
        return false;
    }

private:
    static constexpr size_t kHeld = 16;

    static bool isNeverLeftOut(Access::Manner manner) {
        return manner != Access::Manner::Plain && manner != Access::Manner::Bulk;
    }

    static bool covers(const Request& earlier, const Request& later) {
        bool covered = (later.lanes & ~earlier.lanes) == 0;
        const auto offsetIn = [&](unsigned lane) {
            return later.addresses[lane] - earlier.addresses[lane];
        };
        const auto offset = offsetIn(__builtin_ctz(later.lanes));
        forEachLane(later.lanes,
                    [&](unsigned lane) { covered = covered && offsetIn(lane) == offset; });
        return covered && offset >= 0 && offset + later.step.bytes <= earlier.step.bytes;
    }

    std::array<std::deque<Request>, 2> held_;
};

class Counters final : public ThreadObserver {
public:
    bool needsEveryAccess() const override { return true; }
    void launchBegan(const Running& running) override { running_ = &running; }
    void blockEnded() override { countWarp(); }
    void barrierPassed() override { countWarp(); }

    void enteredBasicBlock(const void* site, const void* frame) override {
        trace({site, nullptr, depthOf(frame), 0, Access::Kind::Read, false, Access::Manner::Plain});
    }

    void accessed(const Access& access, Region* region) override {
        if (region == nullptr || region->space == Space::Constant) return;
        // Nsight Compute counts no bank conflicts for what cp.async writes.
        if (access.manner == Access::Manner::Async && access.writes()) return;
        for (size_t offset = 0; offset < access.bytes; offset += access.alignment) {
            trace({access.site, access.address + offset, depthOf(access.frame),
                   static_cast<uint8_t>(access.alignment), access.kind,
                   region->space == Space::Shared, access.manner});
        }
    }

    void programEnded() override {
        std::vector<SiteTally> tallies;
        for (const auto& [key, site] : sites_) {
            // A compiler cannot see repeats that depend on the data, such as at a clamped border.
            // Those are rare at their site, and the ones it can see are the rule.
            Tally tally = site.fresh;
            if (site.repeated.requests < site.fresh.requests) tally.add(site.repeated);
            if (tally.requests > 0)
                tallies.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), tally});
        }
        writeProfile(tallies);
    }

private:
    struct Site {
        Tally fresh;
        Tally repeated;
    };

    uint32_t depthOf(const void* frame) const {
        return static_cast<uint32_t>(running_->stack + kStackBytes -
                                     static_cast<const char*>(frame));
    }

    void trace(const Step& step) {
        if (running_->warp() != warp_) countWarp();
        warp_ = running_->warp();
        trace_[running_->lane()].push_back(step);
        if (++steps_ > kMaxStepsPerWarp) {
            stop(
                "error: the profiler follows a warp for at most 50 million steps between barriers: "
                "use a smaller input\n");
        }
    }

    void countWarp() {
        Registers registers;
        replay(trace_, [&](const Request& request) {
            const bool repeated = registers.absorb(request);
            const Step& step = request.step;
            if (step.kind == Access::Kind::Atomic) return;
            Site& site = sites_[{step.site, step.isShared, step.kind == Access::Kind::Write}];
            (repeated ? site.repeated : site.fresh)
                .add({1, step.isShared ? bankConflictsOf(request) : sectorsOf(request)});
        });
        for (std::vector<Step>& lane : trace_) lane.clear();
        steps_ = 0;
    }

    const Running* running_ = nullptr;
    WarpTrace trace_;
    unsigned warp_ = 0;
    size_t steps_ = 0;
    std::map<std::tuple<const void*, bool, bool>, Site> sites_;
};

}  // namespace

bool enableCounters() {
    static bool isEnabled = false;
    if (std::exchange(isEnabled, true)) return true;
    addObserver(new Counters);
    enableActivityReport();
    return true;
}

}  // namespace primer::emulator
