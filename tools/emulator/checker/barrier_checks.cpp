#include <optional>

#include "checker/checks.hpp"
#include "checker/faults.hpp"

namespace primer::emulator {
namespace {

class BarrierChecks final : public WarpObserver {
public:
    void launchBegan(const Running& current) override { running_ = &current; }

    void blockBegan() override {
        firstAtBarrier_.reset();
        firstToEnd_.reset();
    }

    void reachedBarrier(Lanes lanes, Site site) override {
        if (!firstAtBarrier_) firstAtBarrier_ = partyOf(lanes, site);
        if (firstAtBarrier_->site != site)
            faults::divergentBarrier(*firstAtBarrier_, partyOf(lanes, site), *running_);
    }

    void noticed(const Hazard& hazard) override {
        if (hazard.kind == Hazard::Kind::ReachedEnd && !firstToEnd_)
            firstToEnd_ = partyOf(hazard.lanes, nullptr);
    }

    // Leaving with `return` is allowed: a GPU counts those threads as having arrived.
    void barrierPassed(uint32_t warps) override {
        if (warps != ~0U) return;
        if (firstAtBarrier_ && firstToEnd_)
            faults::divergentBarrier(*firstAtBarrier_, *firstToEnd_, *running_);
        firstAtBarrier_.reset();
    }

private:
    faults::Party partyOf(Lanes lanes, Site site) const {
        return {site, running_->block, running_->thread + firstLane(lanes), false};
    }

    const Running* running_ = nullptr;
    std::optional<faults::Party> firstAtBarrier_;
    std::optional<faults::Party> firstToEnd_;
};

}  // namespace

void addBarrierChecks() {
    addObserver(new BarrierChecks);
}

}  // namespace primer::emulator
