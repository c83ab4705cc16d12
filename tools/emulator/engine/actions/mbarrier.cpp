// The mbarrier instructions, on which cuda::barrier is built.
#include "engine/actions.hpp"
#include "engine/block.hpp"

namespace primer::emulator::actions {
namespace {

using Use = BarrierUse::Kind;

// Eight bytes of shared memory that count arrivals and bytes. PTX leaves the layout open.
struct Mbarrier {
    uint64_t pending : 20;   // arrivals, in this phase
    uint64_t expected : 20;  // in each phase
    int64_t bytes : 21;      // PTX's tx-count: those expected, less those delivered
    uint64_t parity : 1;     // of this phase
};

// Calls visit(barrier, lanes) for each barrier that some of the lanes name.
template <typename Visit>
void visitMbarriers(const Step& step, Lanes lanes, Access::Kind kind, const uint64_t* addresses,
                    int64_t offset, Visit visit) {
    Request request = requestFor(step, lanes, sizeof(Mbarrier), kind, Access::Manner::Barrier);
    request.access.atomic = Atomic::Accumulate;
    const bool isGeneric = stateSpaceOf(step.opcode()) == StateSpace::Generic;
    locate(step, request, isGeneric ? StateSpace::Generic : StateSpace::Shared, addresses, offset);
    while (lanes != 0) {
        char* address = request.addresses[firstLane(lanes)];
        Lanes group = 0;
        forEachLane(lanes, [&](unsigned lane) {
            group |= Lanes{request.addresses[lane] == address} << lane;
        });
        visit(*reinterpret_cast<Mbarrier*>(address), group);
        lanes &= ~group;
    }
}

// The address follows the instruction's destinations.
template <typename Visit>
void visitMbarriers(const Step& step, Access::Kind kind, Visit visit) {
    visitMbarriers(step, step.lanes, kind, step.values<uint64_t>(step.instruction->destinations),
                   step.instruction->offset, visit);
}

uint64_t sumOfLastOperand(const Step& step, Lanes lanes) {
    uint64_t sum = 0;
    forEachLane(lanes, [&](unsigned lane) { sum += step.bits(step.operandCount() - 1, lane); });
    return sum;
}

// Counts arrivals or bytes, and ends the phase if it then lacks neither.
void count(const Step& step, Mbarrier& barrier, Lanes lanes, Use use, uint64_t amount) {
    if (use == Use::Arrive && amount > barrier.pending) {
        failLanes(lanes, cudaErrorLaunchFailure,
                  {FaultId::TooManyArrivals,
                   {},
                   {"The warp arrives " + std::to_string(amount) + " times, but this phase lacks " +
                    "only " + std::to_string(barrier.pending) + " of its " +
                    std::to_string(barrier.expected) + " arrivals."},
                   "give init the number of threads that arrive in each phase. Usually one thread "
                   "announces a copy's bytes, and that counts as an arrival."});
    }
    step.warp->tellOf(use, &barrier, lanes, amount, step.opcode().has("relaxed"));
    step.warp->block.sawProgress();
    if (use == Use::Arrive) barrier.pending -= amount;
    if (use == Use::Expect) barrier.bytes += static_cast<int64_t>(amount);
    if (use == Use::Deliver) barrier.bytes -= static_cast<int64_t>(amount);
    if (barrier.pending != 0 || barrier.bytes != 0) return;
    barrier.pending = barrier.expected;
    barrier.parity ^= 1;
    step.warp->tellOf(Use::Open, &barrier, lanes);
}

}  // namespace

void initialiseMbarrier(Step& step) {
    visitMbarriers(step, Access::Kind::Write, [&](Mbarrier& barrier, Lanes lanes) {
        barrier = {};
        barrier.pending = barrier.expected = step.bits(1, firstLane(lanes));
        step.warp->tellOf(Use::Init, &barrier, lanes, barrier.expected);
    });
}

// It gives the phase that it arrived in, for a later test.
void arriveAtMbarrier(Step& step) {
    const bool expectsBytes = step.opcode().has("expect_tx");
    visitMbarriers(step, Access::Kind::Atomic, [&](Mbarrier& barrier, Lanes lanes) {
        const bool hasCount = step.operandCount() > 2 && !expectsBytes;
        const uint64_t arrivals = hasCount ? sumOfLastOperand(step, lanes) : countLanes(lanes);
        const uint64_t parity = barrier.parity;
        if (expectsBytes) count(step, barrier, lanes, Use::Expect, sumOfLastOperand(step, lanes));
        if (step.opcode().has("arrive_drop")) barrier.expected -= arrivals;
        count(step, barrier, lanes, Use::Arrive, arrivals);
        forEachLane(lanes, [&](unsigned lane) { step.set(0, lane, parity); });
    });
}

void countBytes(Step& step) {
    const Use use = step.opcode().has("expect_tx") ? Use::Expect : Use::Deliver;
    visitMbarriers(step, Access::Kind::Atomic, [&](Mbarrier& barrier, Lanes lanes) {
        count(step, barrier, lanes, use, sumOfLastOperand(step, lanes));
    });
}

void deliverBytes(const Step& step, unsigned lane, uint64_t address, size_t bytes) {
    PerLane<uint64_t> addresses;
    addresses.fill(address);
    visitMbarriers(
        step, Lanes{1} << lane, Access::Kind::Atomic, addresses.data(), 0,
        [&](Mbarrier& barrier, Lanes lanes) { count(step, barrier, lanes, Use::Deliver, bytes); });
}

// The copies are complete already. Without .noinc, the arrival is one that the barrier adds itself.
void arriveAfterCopies(Step& step) {
    waitForGroups(step);
    const bool counts = step.opcode().has("noinc");
    visitMbarriers(step, Access::Kind::Atomic, [&](Mbarrier& barrier, Lanes lanes) {
        count(step, barrier, lanes, Use::Arrive, counts ? countLanes(lanes) : 0);
    });
}

void testMbarrier(Step& step) {
    visitMbarriers(step, Access::Kind::Read, [&](const Mbarrier& barrier, Lanes lanes) {
        Lanes passed = 0;
        forEachLane(lanes, [&](unsigned lane) {
            passed |= Lanes{barrier.parity != (step.bits(2, lane) & 1)} << lane;
            step.set(0, lane, hasLane(passed, lane));
        });
        step.warp->tellOf(Use::Pass, &barrier, passed);
        step.warp->tellOf(Use::Fail, &barrier, lanes & ~passed);
        if (passed == lanes) return;
        step.warp->polled(reinterpret_cast<uint64_t>(&barrier));
        step.warp->block.cluster.pollsMbarrier = true;
    });
}

}  // namespace primer::emulator::actions
