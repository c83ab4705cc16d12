// The functions through which a GPU thread waits for others: barriers, shuffles and votes.
#include <cstring>

#include "emulator/checks.h"
#include "model/fault.hpp"
#include "scheduler/block.hpp"

namespace primer::emulator {
namespace {

// What a shuffle gives for a lane outside its mask: NaN as a float or a double, huge as an integer.
constexpr Word kConspicuousValue = 0x7ffbadba7ffbadbaULL;

[[noreturn]] __attribute__((noinline)) void refuseOnHost() {
    stop("error: a function for device code, such as __syncthreads, was called on the host\n");
}

PRIMER_INLINE Block& blockOfThread() {
    if (!inKernel()) refuseOnHost();
    return *currentBlock;
}

// Kept out of line, so that the unwatched paths stay short.
__attribute__((noinline)) void tellOfPause() {
    notify(&ThreadObserver::threadPaused);
}
__attribute__((noinline)) void tellOfBarrier(Site site) {
    notify(&ThreadObserver::reachedBarrier, site);
}
__attribute__((noinline)) void tellOfShuffle(const Warp::Lane& self) {
    const bool isFirstLane = (self.met & -self.met) == 1U << running.lane();
    if (isFirstLane) notify(&ThreadObserver::warpShuffled, self.site);
}

PRIMER_INLINE Block::Jump offer(unsigned mask, Word value, Site site) {
    Block& block = blockOfThread();
    Warp::Lane& self = block.warp().lanes[running.lane()];
    self.mask = mask | 1U << running.lane();
    self.offered = value;
    self.site = site;
    if (isObserved()) tellOfPause();
    return block.wait(&Warp::exchanging);
}

[[noreturn]] void reportPartialWarp(const char* instruction, unsigned missing, Site site) {
    const Unwatched unwatched;
    reportAndEnd({"divergent warp instruction",
                  callersFrom(site),
                  {std::string(instruction) + " needs all 32 lanes of a warp, but lane " +
                   std::to_string(__builtin_ctz(missing)) +
                   " has exited, has taken another branch, or does not exist."},
                  "launch a multiple of 32 threads per block, and let a whole warp take each "
                  "branch around this call.",
                  running});
}

// A warp is cut into groups of `width` lanes. A lane whose source is outside keeps its own value.
int sourceLane(Shuffle kind, int lane, int operand, int width) {
    const int first = lane & ~(width - 1);
    operand &= 31;
    if (kind == Shuffle::Index) return first | (operand & (width - 1));
    if (kind == Shuffle::Up) return lane - operand >= first ? lane - operand : lane;
    const int source = kind == Shuffle::Down ? lane + operand : lane ^ operand;
    return source < first + width ? source : lane;
}

}  // namespace

Handoff arriveAtBarrier() {
    Block& block = blockOfThread();
    if (isObserved()) tellOfBarrier(__builtin_return_address(0));
    const Block::Jump jump = block.wait(&Warp::atBarrier);
    return jump.function(jump.context, jump.slot);
}

void voteAtBarrier(bool vote) {
    blockOfThread().votes += vote ? 1 : 0;
}

int votesAtLastBarrier() {
    return currentBlock->votesAtLastBarrier;
}

Handoff offerToLanes(unsigned mask, Word value) {
    const Block::Jump jump = offer(mask, value, __builtin_return_address(0));
    return jump.function(jump.context, jump.slot);
}

void meetLanes(unsigned mask, Word value, Site site) {
    const Block::Jump jump = offer(mask, value, site);
    land(jump.function(jump.context, jump.slot));
}

void* const* meetWholeWarp(const char* instruction, const void* operands, Site site) {
    Warp& warp = blockOfThread().warp();
    const unsigned self = 1U << running.lane();
    if (warp.withOperands != 0 && std::strcmp(warp.instruction, instruction) != 0)
        reportPartialWarp(instruction, warp.withOperands, site);
    warp.withOperands |= self;
    warp.instruction = instruction;
    warp.operands[running.lane()] = const_cast<void*>(operands);
    meetLanes(~0U, 0, site);
    if ((warp.withOperands & self) == 0) return nullptr;
    if (warp.withOperands != ~0U) {
        if (currentBlock->launch().error == cudaSuccess)
            reportPartialWarp(instruction, ~warp.withOperands, site);
        warp.withOperands &= ~self;
        endThread();
    }
    warp.withOperands = 0;
    return warp.operands.data();
}

Handoff convergeLanes(const void* frame) {
    Block& block = blockOfThread();
    {
        const Unwatched unwatched;
        block.warp().paths[running.lane()] = {__builtin_return_address(0), frame, running.stack};
    }
    tellOfPause();
    const Block::Jump jump = block.wait(&Warp::converging);
    return jump.function(jump.context, jump.slot);
}

unsigned lanesThatMet() {
    return currentBlock->warp().lanes[running.lane()].met;
}

Word valueOfLane(int lane) {
    return currentBlock->warp().lanes[lane].delivered;
}

unsigned lanesThatOffered(Word value) {
    const auto& lanes = currentBlock->warp().lanes;
    unsigned matching = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane)
        matching |= lanes[lane].delivered == value ? 1U << lane : 0;
    return matching & lanesThatMet();
}

Word shuffledValue(Shuffle kind, int operand, int width) {
    const Warp::Lane& self = currentBlock->warp().lanes[running.lane()];
    if (isObserved()) tellOfShuffle(self);
    const unsigned source = sourceLane(kind, running.lane(), operand, width) % kLanes;
    if ((self.met >> source & 1) != 0) return valueOfLane(source);
    if ((self.mask >> source & 1) == 0) return kConspicuousValue;
    notify(&ThreadObserver::readAbsentLane, source, self.site);
    return 0;  // undefined, but it is what an H100 gives
}

void fence(Scope scope) {
    if (!inKernel()) return;
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    notify(&ThreadObserver::fenced, scope);
}

void stepWithWarp() {
    if (isObserved()) tellOfPause();
    const Block::Jump jump = currentBlock->wait(&Warp::stepping);
    land(jump.function(jump.context, jump.slot));
}

void waitToPrint(device::PrintPlace place) {
    currentBlock->warp().printPlaces[running.lane()] = place;
    if (isObserved()) tellOfPause();
    const Block::Jump jump = currentBlock->wait(&Warp::printing);
    land(jump.function(jump.context, jump.slot));
}

void notePoll(const void* address, size_t bytes) {
    if (currentBlock->polling.shouldGiveWay(address, bytes)) stepWithWarp();
}

bool hasCompany() {
    return currentBlock->launch().isParallel;
}

void reachEndOfKernel() {
    notify(&ThreadObserver::reachedEnd);
}

void leaveKernel() {
    notify(&ThreadObserver::threadPaused);
}

void endThread(cudaError_t error) {
    Block& block = blockOfThread();
    Unwatched::depth = 0;
    if (error != cudaSuccess) block.launch().error = error;
    block.endThread();
}

}  // namespace primer::emulator
