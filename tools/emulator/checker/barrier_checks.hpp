// Whether all threads of a block reach the same barrier, and whether barriers keep a block running
// for as long as the others of its cluster use its shared memory.
#pragma once

#include <map>
#include <optional>

#include "checker/checks.hpp"

namespace primer::emulator {

class BarrierChecks final : public WarpCheck {
public:
    void launchBegan(const Running& /*current*/) override { isResumed_ = false; }
    void gridBarrierPassed() override { isResumed_ = true; }

    void blockBegan() override {
        blocks_.assign(volumeOf(running_->grid->cluster), {});
        haveAllStarted_ = isResumed_;
    }

    void reachedBarrier(Lanes lanes, Site site) override {
        BlockState& block = blocks_[running_->rank];
        const unsigned thread = running_->thread + firstLane(lanes);
        if (block.barrier == nullptr) {
            block.barrier = site;
            block.firstToArrive = thread;
        }
        if (block.barrier != site) reportAbsent(thread, site);
    }

    void noticed(const Hazard& hazard) override {
        std::optional<unsigned>& first = blocks_[running_->rank].firstToEnd;
        if (hazard.kind == Hazard::Kind::ReachedEnd && !first)
            first = running_->thread + firstLane(hazard.lanes);
    }

    // Leaving with `return` is allowed: a GPU counts those threads as having arrived.
    void barrierPassed(uint32_t warps) override {
        BlockState& block = blocks_[running_->rank];
        if (warps != ~0U) return;
        if (block.barrier != nullptr && block.firstToEnd) reportAbsent(*block.firstToEnd, nullptr);
        block.barrier = nullptr;
    }

    void barrierUsed(const BarrierUse& use) override {
        if (use.barrier != nullptr) return;
        haveAllStarted_ |= use.kind == BarrierUse::Kind::Pass;
        if (use.isRelaxed) lastRelaxedArrival_ = ordering_.now();
        if (use.kind == BarrierUse::Kind::Pass)
            blocks_[use.warp / running_->grid->warpsPerBlock()].outlasts = lastRelaxedArrival_;
    }

    void accessed(const Request& request) override {
        forEachLane(blocks_.size() > 1 ? request.lanes : 0, [&](unsigned lane) {
            const Region* region = request.regionOf(lane);
            if (region == nullptr || region->space != Space::Shared ||
                region->rank == running_->rank)
                return;
            const Record visit(ordering_.now(), running_->threadInCluster() + lane,
                               timeline_.numberOf(request.access.site), Record::Plain);
            blocks_[region->rank].visits[visit.thread()] = visit;
            if (!haveAllStarted_ || blocks_[region->rank].hasExited)
                reportVisit(visit, region->rank);
        });
    }

    // A block lasts as long as its last thread, so it is enough that one comes after the visit.
    void blockExited() override {
        blocks_[running_->rank].hasExited = true;
        const unsigned first = running_->firstWarp * kLanes;
        for (const auto& [visitor, visit] : blocks_[running_->rank].visits) {
            unsigned thread = first;
            const unsigned end = first + volumeOf(running_->grid->threads);
            while (thread < end && ordering_.isUnordered(visit, thread)) ++thread;
            if (thread == end && visit.time() > blocks_[running_->rank].outlasts)
                reportVisit(visit, running_->rank);
        }
    }

private:
    struct BlockState {
        Site barrier = nullptr;  // where threads are waiting
        unsigned firstToArrive = 0;
        std::optional<unsigned> firstToEnd;
        std::map<unsigned, Record> visits;  // the last by each thread of another block
        Time outlasts = 0;  // a relaxed barrier hands no data over, but keeps the block running
        bool hasExited = false;
    };

    // The thread waits at another barrier or, if there is none, has run to the kernel's end.
    void reportAbsent(unsigned thread, Site other) const {
        const BlockState& block = blocks_[running_->rank];
        if (!faults::isFirst(block.barrier)) return;
        const std::string who = describeThread(*running_->grid, running_->block, thread);
        report({FaultId::DivergentBarrier,
                {block.barrier},
                {other != nullptr
                     ? lineOf(other) + ": " + who + " waits at a different barrier."
                     : Text("This thread waits here, but " + who + " skips the barrier and ends.")},
                "every thread of a block must reach the same __syncthreads(): move it out of the "
                "if, and give all threads the same number of iterations of a loop around it.",
                running_->inThread(block.firstToArrive)});
    }

    void reportVisit(Record visit, unsigned rank) const {
        const Site site = timeline_.siteOf(visit).site;
        if (hasLostThreads || !faults::isFirst(site)) return;
        report({FaultId::AbsentBlock,
                {site},
                {"It uses the shared memory of the cluster's block " + std::to_string(rank) +
                 (haveAllStarted_ ? ", and nothing keeps that block from exiting first."
                                  : ", which may not have started yet.")},
                haveAllStarted_
                    ? "end the kernel with cluster.sync(), in every block."
                    : "call cluster.sync() before the first use of another block's memory.",
                running_->inCluster(running_->cluster, visit.thread())});
    }

    std::vector<BlockState> blocks_;  // by rank
    bool haveAllStarted_ = false;
    bool isResumed_ = false;
    Time lastRelaxedArrival_ = 0;  // at the cluster's barrier
};

}  // namespace primer::emulator
