// cp.async, and the groups in which a thread waits for it, for bulk copies and for wgmma. A copy is
// made at once, which is one thing that a GPU may do. The checker then hides
// its result until the thread has waited.
#include <cstring>

#include "engine/actions.hpp"
#include "engine/addresses.hpp"
#include "engine/block.hpp"

namespace primer::emulator::actions {

void copyAsync(Step& step) {
    const size_t bytes = step.bits(2, firstLane(step.lanes));
    const bool hasSourceBytes = step.operandCount() > 3;
    const auto sourceBytes = [&](unsigned lane) {
        return hasSourceBytes ? step.bits(3, lane) : bytes;
    };
    Lanes readers = 0;
    forEachLane(step.lanes, [&](unsigned lane) {
        const size_t read = sourceBytes(lane);
        readers |= Lanes{read > 0} << lane;
        if ((bytes == 4 || bytes == 8 || bytes == 16) && read <= bytes &&
            (read == 0 || !isInSharedWindow(step.bits(1, lane))))
            return;
        failLanes(
            Lanes{1} << lane, cudaErrorIllegalInstruction,
            {FaultId::InvalidAsyncCopy,
             {},
             {"It is asked to read " + std::to_string(read) + " bytes and to write " +
              std::to_string(bytes) + "."},
             "copy 4, 8 or 16 bytes from global to shared memory. The destination comes first, "
             "and the source must not be longer than it."});
    });

    // The lanes that read the same number of bytes make one request.
    PerLane<std::array<char, 16>> values{};
    while (readers != 0) {
        const size_t length = sourceBytes(firstLane(readers));
        Request reads = requestFor(step, 0, length, Access::Kind::Read, Access::Manner::Async);
        forEachLane(readers, [&](unsigned lane) {
            reads.lanes |= Lanes{sourceBytes(lane) == length} << lane;
        });
        locate(step, reads, StateSpace::Global, step.values<uint64_t>(1));
        forEachLane(reads.lanes, [&](unsigned lane) {
            std::memcpy(values[lane].data(), reads.addresses[lane], length);
        });
        readers &= ~reads.lanes;
    }
    Request writes = requestFor(step, step.lanes, bytes, Access::Kind::Write, Access::Manner::Async,
                                &values, sizeof(values[0]));
    writes.access.completion = Completion::Copies;
    locate(step, writes, StateSpace::Shared, step.values<uint64_t>(0), step.instruction->offset);
    forEachLane(step.lanes, [&](unsigned lane) {
        std::memcpy(writes.addresses[lane], values[lane].data(), bytes);
    });
}

// Calls visit(completion) for each kind of access that the instruction commits or waits for.
template <typename Visit>
static void forEachCompletion(const ptx::Opcode& opcode, Visit visit) {
    if (!isObserved()) return;
    if (opcode.name == "wgmma") return visit(Completion::Wgmma);
    visit(opcode.has("bulk") ? Completion::BulkReads : Completion::Copies);
    if (opcode.has("bulk") && !opcode.has("read")) visit(Completion::BulkWrites);
}

void commitGroup(Step& step) {
    forEachCompletion(step.opcode(), [&](Completion kind) {
        notify(&WarpObserver::groupCommitted, step.lanes, kind);
    });
}

// With no count, it waits for all copies, committed or not.
void waitForGroups(Step& step) {
    const bool isForAll = !step.opcode().has("wait_group");
    if (isForAll) commitGroup(step);
    forEachCompletion(step.opcode(), [&](Completion kind) {
        notify(&WarpObserver::groupsAwaited, step.lanes, kind,
               isForAll ? 0 : step.bits(0, firstLane(step.lanes)));
    });
}

// A wgmma is the whole warpgroup's, so once one thread has waited, it may say that the tiles are
// free. Here each warp does its part alone, so they meet at the barrier of their tile.
void waitForWgmma(Step& step) {
    waitForGroups(step);
    Warp& warp = *step.warp;
    const unsigned barrier = 16 + warp.number / kWarpgroupWarps * kWarpgroupWarps + 2;
    warp.block.arrive(warp, barrier, kWarpgroupWarps * kLanes);
}

}  // namespace primer::emulator::actions
