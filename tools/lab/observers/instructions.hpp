// Counts how a marked call's kernels load their data, and how they feed the tensor cores.
#pragma once

#include <map>
#include <set>

#include "lab/observers/call_observer.hpp"
#include "model/traffic.hpp"
#include "ptx/program.hpp"

namespace primer::observers {

class InstructionUse final : public CallObserver {
public:
    void launchBegan(const Running& current) override {
        running_ = &current;
        isFirstBlock_ = true;
        mayMultiply_ = anyOf(current.grid->kernel->program->functions, [](const auto& function) {
            return anyOf(function.second.instructions, isProduct);
        });
    }

    void blockEnded() override {
        size_t unused = 0;
        for (const auto& [array, isWritten] : std::exchange(writtenBytes_, {}))
            unused += std::count(isWritten.begin(), isWritten.end(), false);
        unusedSharedBytes_ = std::max<double>(unusedSharedBytes_, unused);
        isFirstBlock_ = false;
        copyGroups_ = {};
        awaitedBarriers_.clear();
    }

    void accessed(const Request& request) override {
        const Access& access = request.access;
        if (access.completion == Completion::Copies) ownGroups() |= 1;
        if (isInLibraryKernel) return;
        forEachSpace(request, [&](Lanes lanes, const Region& region) {
            if (region.space == Space::Shared) {
                if (isFirstBlock_ && access.writes()) noteWritten(request, lanes);
            } else if (region.space != Space::Constant && !access.writes() &&
                       access.manner != Access::Manner::Async) {
                globalLoads_ += countLanes(lanes);
            }
        });
    }

    // Lanes may commit and wait in separate branches, so lane 0 stands for its warp.
    void groupCommitted(Lanes lanes, Completion kind) override {
        if (kind == Completion::Copies) ownGroups() <<= lanes & 1;
    }
    void groupsAwaited(Lanes lanes, Completion kind, size_t groupsLeft) override {
        if (kind == Completion::Copies && (lanes & 1) != 0 && groupsLeft < 63)
            ownGroups() &= (uint64_t{2} << groupsLeft) - 1;
    }

    bool wantsEveryInstruction() const override { return mayMultiply_; }
    void executing(const ptx::Instruction& instruction, Lanes /*lanes*/) override {
        const ptx::Opcode& opcode = *instruction.opcode;
        wmmaCalls_ += opcode.name == "wmma";
        ldmatrixCalls_ += opcode.name == "ldmatrix";
        announcesCopies_ = opcode.name == "cp" && opcode.has("mbarrier");
        if (!isProduct(instruction)) return;
        ++products_;
        overlappedProducts_ += !awaitedBarriers_.empty() || copyGroups_ != decltype(copyGroups_){};
    }

    // Copies that end at an mbarrier are under way until a warp has passed that barrier.
    void barrierUsed(const BarrierUse& use) override {
        if (use.kind == BarrierUse::Kind::Pass && use.lanes != 0)
            awaitedBarriers_.erase(use.barrier);
        if (use.kind != BarrierUse::Kind::Arrive || !announcesCopies_) return;
        ownGroups() = 0;
        awaitedBarriers_.insert(use.barrier);
    }

private:
    static bool isProduct(const ptx::Instruction& instruction) {
        return instruction.cost == ptx::Cost::Tensor;
    }

    uint64_t& ownGroups() { return copyGroups_[running_->warp()]; }

    void noteWritten(const Request& request, Lanes lanes) {
        forEachLane(lanes, [&](unsigned lane) {
            const Region& array = *request.regionOf(lane);
            if (!array.holds(request.addresses[lane], request.access.bytes)) return;
            std::vector<bool>& isWritten = writtenBytes_[&array];
            isWritten.resize(array.bytes);
            std::fill_n(isWritten.begin() + array.offsetOf(request.addresses[lane]),
                        request.access.bytes, true);
        });
    }

    const Running* running_ = nullptr;
    bool mayMultiply_ = false;
    bool isFirstBlock_ = false;                                // of its launch
    std::map<const Region*, std::vector<bool>> writtenBytes_;  // of that block's shared arrays

    // By warp. Bit n is set if the nth newest group has copies that have not been waited for, and
    // bit 0 is for those that are in no group yet.
    std::array<uint64_t, kMaxWarps> copyGroups_{};
    bool announcesCopies_ = false;  // the running instruction does, to an mbarrier
    std::set<const void*> awaitedBarriers_;

    double& globalLoads_ = counters["global_loads"];
    double& unusedSharedBytes_ = counters["unused_shared_bytes"];
    double& products_ = counters["tensor_core_products"];
    double& overlappedProducts_ = counters["overlapped_products"];
    double& wmmaCalls_ = counters["wmma_calls"];
    double& ldmatrixCalls_ = counters["ldmatrix_calls"];
};

}  // namespace primer::observers
