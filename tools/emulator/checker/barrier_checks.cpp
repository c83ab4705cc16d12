// Whether all threads of a block reach the same barrier.
#include <optional>

#include "checker/checks.hpp"

namespace primer::emulator {
namespace {

class BarrierChecks final : public WarpObserver {
public:
    void launchBegan(const Running& current) override { running_ = &current; }

    void blockBegan() override {
        barrier_ = nullptr;
        firstToEnd_.reset();
    }

    void reachedBarrier(Lanes lanes, Site site) override {
        const unsigned thread = running_->thread + firstLane(lanes);
        if (barrier_ == nullptr) {
            barrier_ = site;
            firstToArrive_ = thread;
        }
        if (barrier_ != site) reportAbsent(thread, site);
    }

    void noticed(const Hazard& hazard) override {
        if (hazard.kind == Hazard::Kind::ReachedEnd && !firstToEnd_)
            firstToEnd_ = running_->thread + firstLane(hazard.lanes);
    }

    // Leaving with `return` is allowed: a GPU counts those threads as having arrived.
    void barrierPassed(uint32_t warps) override {
        if (warps != ~0U) return;
        if (barrier_ != nullptr && firstToEnd_) reportAbsent(*firstToEnd_, nullptr);
        barrier_ = nullptr;
    }

private:
    // The thread waits at another barrier or, if there is none, has run to the kernel's end.
    void reportAbsent(unsigned thread, Site other) const {
        if (!faults::isFirst(barrier_)) return;
        const std::string who = describeThread(*running_->grid, running_->block, thread);
        report({FaultId::DivergentBarrier,
                {barrier_},
                {other != nullptr
                     ? lineOf(other) + ": " + who + " waits at a different barrier."
                     : Text("This thread waits here, but " + who + " skips the barrier and ends.")},
                "every thread of a block must reach the same __syncthreads(): move it out of the "
                "if, and give all threads the same number of iterations of a loop around it.",
                running_->inThread(firstToArrive_)});
    }

    const Running* running_ = nullptr;
    Site barrier_ = nullptr;  // where threads are waiting
    unsigned firstToArrive_ = 0;
    std::optional<unsigned> firstToEnd_;
};

}  // namespace

void addBarrierChecks() {
    addObserver(new BarrierChecks);
}

}  // namespace primer::emulator
