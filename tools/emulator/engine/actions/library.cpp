#include "engine/actions.hpp"

#include <cstdio>

#include "engine/locate.hpp"
#include "model/device.hpp"

namespace primer::emulator::actions {

void allocate(Step& step) {
    const std::lock_guard lock(memory().mutex);
    Device& device = machine().devices[running.operation->stream.device];
    device.hasUsedHeap = true;
    forEachLane(step.lanes, [&](unsigned lane) {
        const Region* region = memory().allocate(
            {step.bits(1, lane), Space::Device, Region::Origin::Heap, device.number, step.site()});
        step.set(0, lane,
                 reinterpret_cast<uint64_t>(region == nullptr ? nullptr : region->pointer));
    });
}

void release(Step& step) {
    const std::lock_guard lock(memory().mutex);
    forEachLane(step.lanes, [&](unsigned lane) {
        const uint64_t address = step.bits(0, lane);
        if (address == 0) return;
        Region* region = windowAt(step.warp->block, StateSpace::Global, address).region;
        const bool isFromHeap = region != nullptr && region->origin == Region::Origin::Heap &&
                                reinterpret_cast<uint64_t>(region->pointer) == address;
        if (isFromHeap && region->isLive()) return memory().release(*region, step.site());
        failLanes(step.lanes, cudaErrorIllegalAddress,
                  {FaultId::WrongFree,
                   {},
                   {isFromHeap ? "The memory was already freed at " + lineOf(region->freedAt) + "."
                               : Text("The pointer does not come from a kernel's malloc or new.")},
                   "in a kernel, free only what a kernel has allocated, and only once."});
    });
}

void failAssertion(Step& step) {
    const uint3 block = step.warp->block.index;
    forEachLane(step.lanes, [&](unsigned lane) {
        const auto text = [&](size_t operand) {
            return readString(step, lane, step.bits(operand, lane));
        };
        const uint3 thread = coordinatesOf(running.thread + lane, running.grid->threads);
        std::fprintf(stderr,
                     "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                     text(1).c_str(), step.values(2)[lane], text(3).c_str(), block.x, block.y,
                     block.z, thread.x, thread.y, thread.z, text(0).c_str());
    });
    endLanes(step.lanes, cudaErrorAssert);
}

void trap(Step& step) {
    endLanes(step.lanes, cudaErrorLaunchFailure);
}

void declareLocal(Step& step) {
    const unsigned first = firstLane(step.lanes);
    step.fill(
        0, tagLocalVariable(step, step.bits(1, first), step.bits(2, first), step.bits(3, first)));
}

void useUnsetLocal(Step& step) {
    const unsigned first = firstLane(step.lanes);
    const std::string name = readString(step, first, step.bits(0, first));
    notify(&WarpObserver::noticed,
           Hazard{Hazard::Kind::UnsetLocal, step.site(), step.lanes, name.c_str()});
}

// UndefinedBehaviorSanitizer describes the check as a place in the source, and then a pointer to
// the array's type, whose name follows four bytes of flags.
void indexOutside(Step& step) {
    const unsigned first = firstLane(step.lanes);
    uint64_t type = 0;
    readBytes(step, first, step.bits(0, first) + 16, &type, sizeof(type));
    const std::string name = readString(step, first, type + 4);
    const uint64_t index = step.bits(1, first);
    notify(&WarpObserver::noticed,
           Hazard{Hazard::Kind::IndexOutside, step.site(), step.lanes, name.c_str(),
                  index > UINT32_MAX ? static_cast<long long>(index) : static_cast<int>(index)});
}

}  // namespace primer::emulator::actions
