// Follows the primer.debug instructions that -G puts in device code, and moves each GPU thread's
// fiber to match. Only a program that was built with -G links this, and it is idle unless gdb runs
// it.
#include <map>

#include "debugger/gpu_thread.hpp"
#include "debugger/memory_view.hpp"
#include "engine/engine.hpp"
#include "model/settings.hpp"
#include "report/report.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
// What gdb knows as threadIdx, blockIdx, blockDim and gridDim.
uint3 __primer_debug_indices[4];
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace primer::emulator {
namespace {

class Debugger final : public WarpObserver {
public:
    static Debugger& instance() {
        static Debugger& debugger = *new Debugger;
        return debugger;
    }

    // By the number that device code gives: a stand-in, or the pointer to a variable that gdb
    // reads.
    std::map<uint64_t, uint64_t*> symbols;

private:
    using ThreadKey = std::pair<uint64_t, unsigned>;

    Debugger() {
        addObserver(this);
        stopInGpuThread = [](const Running& faulty) { return instance().stopIn(faulty); };
    }

    bool wantsEveryInstruction() const override { return true; }

    void launchBegan(const Running& /*current*/) override {
        threads_.clear();  // any that a fault ended
        for (const auto& [pointer, address] : globals_) *pointer = 0;
        globals_.clear();
    }

    void executing(const ptx::Instruction& instruction, Lanes lanes) override {
        const ptx::Opcode& opcode = *instruction.opcode;
        if (opcode.name != "primer" || !opcode.has("debug")) return;
        const Step& step = currentWarp->step();
        const uint64_t number = step.bits(0, firstLane(lanes));
        if (opcode.has("global")) {
            globals_[symbols.at(number)] = step.bits(1, firstLane(lanes));
            return;
        }
        forEachLane(lanes, [&](unsigned lane) {
            const Running identity = running.inLane(lane);
            GpuThread& thread = threadFor(identity);
            if (opcode.has("local")) {
                thread.nextVariables.push_back(step.bits(1, lane));
            } else if (opcode.has("enter")) {
                thread.calls.push_back({std::exchange(thread.nextVariables, {}), {}});
                resume(thread, identity, reinterpret_cast<uint64_t>(symbols.at(number)));
            } else if (!thread.calls.empty()) {
                resume(thread, identity, number);
                if (number == kLeaveStandIn) leaveCall(identity);
            }
        });
    }

    bool stopIn(const Running& identity) {
        const auto found = threads_.find({identity.block, identity.thread});
        if (found == threads_.end() || found->second->calls.empty()) return false;
        resume(*found->second, identity, kStopInStandIn);
        return true;
    }

    GpuThread& threadFor(const Running& identity) {
        std::unique_ptr<GpuThread>& thread = threads_[{identity.block, identity.thread}];
        if (thread == nullptr) {
            if (spareThreads_.empty()) spareThreads_.push_back(std::make_unique<GpuThread>());
            thread = std::move(spareThreads_.back());
            spareThreads_.pop_back();
        }
        thread->warp = currentWarp;
        return *thread;
    }

    void leaveCall(const Running& identity) {
        const auto found = threads_.find({identity.block, identity.thread});
        found->second->calls.pop_back();
        if (!found->second->calls.empty()) return;
        spareThreads_.push_back(std::move(found->second));
        threads_.erase(found);
    }

    void resume(GpuThread& thread, const Running& identity, uint64_t command) {
        const Grid& grid = *identity.grid;
        __primer_debug_indices[0] = coordinatesOf(identity.thread, grid.threads);
        __primer_debug_indices[1] = coordinatesOf(identity.block, grid.blocks);
        __primer_debug_indices[2] = grid.threads;
        __primer_debug_indices[3] = grid.blocks;
        view_.show(*thread.warp, identity.lane());
        for (const auto& [pointer, address] : globals_) *pointer = view_.hostAddress(address);
        for (GpuThread::Call& call : thread.calls) {
            call.shown.resize(call.variables.size());
            for (size_t i = 0; i < call.shown.size(); ++i)
                call.shown[i] = view_.hostAddress(call.variables[i]);
        }
        thread.resume(command);
        view_.storeChanges();
    }

    std::map<ThreadKey, std::unique_ptr<GpuThread>> threads_;
    std::vector<std::unique_ptr<GpuThread>> spareThreads_;
    std::map<uint64_t*, uint64_t> globals_;  // each pointer, and its variable's device address
    MemoryView view_;
};

}  // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __primer_debug_register(uint64_t number, uint64_t* symbol) {
    const Unwatched unwatched;
    static const bool kIsWanted = isBeingDebugged();
    if (kIsWanted) Debugger::instance().symbols[number] = symbol;
}

}  // namespace primer::emulator
