// cp.async. A copy is made at once, which is one thing that a GPU may do. The checker then hides
// its result until the thread has waited.
#include <cstring>

#include "engine/actions.hpp"
#include "engine/addresses.hpp"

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
    locate(step, writes, StateSpace::Shared, step.values<uint64_t>(0), step.instruction->offset);
    forEachLane(step.lanes, [&](unsigned lane) {
        std::memcpy(writes.addresses[lane], values[lane].data(), bytes);
    });
    notify(&WarpObserver::asyncCopiesStarted, writes);
}

void commitCopies(Step& step) {
    notify(&WarpObserver::asyncCopiesCommitted, step.lanes);
}

// With no operand, it waits for all copies, committed or not.
void waitForCopies(Step& step) {
    const bool isForAll = step.opcode().modifiers[1] != "wait_group";
    if (isForAll) commitCopies(step);
    notify(&WarpObserver::asyncCopiesAwaited, step.lanes,
           isForAll ? 0 : step.bits(0, firstLane(step.lanes)));
}

}  // namespace primer::emulator::actions
