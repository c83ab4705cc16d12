// The mbarrier instructions, on which cuda::barrier is built.
#include "model/mbarrier.hpp"
#include "engine/actions.hpp"
#include "engine/actions/memory_options.hpp"

namespace primer::emulator::actions {
namespace {

// Calls visit(barrier, lane) for each lane. The address follows the instruction's destinations.
template <typename Visit>
Request visitMbarriers(const Step& step, Access::Kind kind, Visit visit) {
    Request request = requestFor(step, step.lanes, sizeof(Mbarrier), kind, Access::Manner::Barrier);
    request.access.atomic = Atomic::Accumulate;
    request.access.scope = Scope::Block;
    if (kind == Access::Kind::Atomic) fenceLanes(step.lanes, Scope::Block);
    locate(step, request, stateSpaceOf(step.opcode()),
           step.values<uint64_t>(step.instruction->destinations), step.instruction->offset);
    forEachLane(step.lanes, [&](unsigned lane) {
        visit(*reinterpret_cast<Mbarrier*>(request.addresses[lane]), lane);
    });
    return request;
}

}  // namespace

void initialiseMbarrier(Step& step) {
    visitMbarriers(step, Access::Kind::Write, [&](Mbarrier& barrier, unsigned lane) {
        barrier = {};
        barrier.pending = barrier.expected = step.bits(1, lane);
    });
}

// It gives the phase that it arrived in, for a later test.
void arriveAtMbarrier(Step& step) {
    const bool drops = step.opcode().has("arrive_drop");
    visitMbarriers(step, Access::Kind::Atomic, [&](Mbarrier& barrier, unsigned lane) {
        const uint64_t count = step.operandCount() > 2 ? step.bits(2, lane) : 1;
        step.set(0, lane, barrier.phase);
        if (drops) barrier.expected -= count;
        barrier.arrive(count);
    });
}

// The copies are complete already. Without .noinc, the arrival is one that the barrier adds itself.
void arriveAfterCopies(Step& step) {
    waitForCopies(step);
    const bool counts = step.opcode().has("noinc");
    visitMbarriers(step, Access::Kind::Atomic, [&](Mbarrier& barrier, unsigned /*lane*/) {
        if (counts) barrier.arrive(1);
    });
}

void testMbarrier(Step& step) {
    const Request request =
        visitMbarriers(step, Access::Kind::Read, [&](const Mbarrier& barrier, unsigned lane) {
            step.set(0, lane, (barrier.phase ^ step.bits(2, lane)) & 1);
        });
    notePoll(step, request);
    fenceLanes(step.lanes, Scope::Block);
}

}  // namespace primer::emulator::actions
