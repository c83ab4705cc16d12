#include <optional>

#include "checker/checks.hpp"
#include "checker/faults.hpp"

namespace primer::emulator {
namespace {

class BarrierChecks final : public ThreadObserver {
public:
    void launchBegan(const Running& current) override { running_ = &current; }

    void blockBegan() override {
        firstAtBarrier_.reset();
        firstToEnd_.reset();
    }

    void reachedBarrier(Site site) override {
        if (!firstAtBarrier_) firstAtBarrier_ = self(site);
        if (firstAtBarrier_->site != site)
            faults::divergentBarrier(*firstAtBarrier_, self(site), *running_);
    }

    void reachedEnd() override {
        if (!firstToEnd_) firstToEnd_ = self(nullptr);
    }

    // Leaving with `return` is allowed: a GPU counts those threads as having arrived.
    void barrierPassed() override {
        if (firstAtBarrier_ && firstToEnd_)
            faults::divergentBarrier(*firstAtBarrier_, *firstToEnd_, *running_);
        firstAtBarrier_.reset();
    }

private:
    faults::Party self(Site site) const { return {site, running_->block, running_->thread, false}; }

    const Running* running_ = nullptr;
    std::optional<faults::Party> firstAtBarrier_;
    std::optional<faults::Party> firstToEnd_;
};

}  // namespace

void addBarrierChecks() {
    addObserver(new BarrierChecks);
}

}  // namespace primer::emulator
