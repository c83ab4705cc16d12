#include "libraries/nvidia/routine_builder.hpp"

#include <string>
#include <utility>

#include "api/capture.hpp"
#include "model/fault.hpp"
#include "model/memory.hpp"

namespace primer::emulator {
namespace {

[[noreturn]] void reportArgument(const Call& call, const char* name, FaultId kind,
                                 const Text& problem, Text fix) {
    reportAndEnd({kind,
                  callersFrom(call.caller.site),
                  {"In " + std::string(call.caller.function) + ", `" + name + "` " + problem},
                  std::move(fix)});
}

size_t bytesSpannedBy(const Routine::Area& area) {
    const __uint128_t bytes = __uint128_t{area.rows.slicePitch} * (area.box.depth - 1) +
                              __uint128_t{area.rows.pitch} * (area.box.height - 1) + area.box.width;
    return bytes > SIZE_MAX ? SIZE_MAX : static_cast<size_t>(bytes);
}

void requireReachable(const Call& call, const char* name, const Routine::Area& area,
                      FaultId pastEnd) {
    const char* start = area.rows.start;
    if (start == nullptr) {
        reportArgument(call, name, FaultId::NullPointer, "is a null pointer.",
                       "check that cudaMalloc was called for this pointer, and that it succeeded.");
    }
    const Region* region = memory().find(start);
    if (region == nullptr) {
        reportArgument(call, name, FaultId::HostPointerInKernel,
                       "points to memory that belongs to the CPU, which a GPU cannot reach.",
                       "allocate with cudaMalloc, copy with cudaMemcpy, and pass the device "
                       "pointer.");
    }
    if (!region->isLive()) {
        reportArgument(
            call, name, FaultId::UseAfterFree,
            "is " + region->title() + ", which was freed at " + lineOf(region->freedAt) + ".",
            "call cudaFree only after the last call that uses the memory.");
    }
    if (!region->holds(start, bytesSpannedBy(area))) {
        reportArgument(call, name, pastEnd,
                       "is too small. The call covers " + std::to_string(bytesSpannedBy(area)) +
                           " bytes from byte " + std::to_string(start - region->start) + " of " +
                           region->title() + ", which holds " + std::to_string(region->bytes) + ".",
                       "compare the call's sizes with the allocation's. The call counts elements, "
                       "and a matrix takes its leading dimension times its number of columns.");
    }
}

}  // namespace

void RoutineBuilder::reads(const char* name, const Routine::Area& area) {
    if (area.box.isEmpty()) return;
    requireReachable(call_, name, area, FaultId::GlobalReadOutOfBounds);
    routine_.reads.push_back(area);
}

void RoutineBuilder::writes(const char* name, const Routine::Area& area) {
    if (area.box.isEmpty()) return;
    requireReachable(call_, name, area, FaultId::GlobalWriteOutOfBounds);
    routine_.writes.push_back(area);
}

void RoutineBuilder::submit(cudaStream_t stream, std::function<void()> function, Call::Then then) {
    if (call_.device.stickyError != cudaSuccess)
        throw Refusal{call_.device.stickyError, {}, {}, true};
    if (then == Call::Then::Wait) requireNotCaptured(call_.stream(stream));
    routine_.function = std::move(function);
    call_.submit(call_.stream(stream), std::move(routine_), then);
}

void useOnHost(const Call& call, const char* name, const void* address, size_t bytes,
               Access::Kind kind, const char* fixForDevicePointer) {
    Region* region = memory().find(address);
    if (region == nullptr) return;
    if (!region->isVisibleToHost()) {
        reportArgument(call, name, FaultId::DevicePointerOnHost,
                       "must be on the host here, but it is in " + region->title() + ".",
                       fixForDevicePointer);
    }
    notify(&Observer::hostAccessed,
           Access{static_cast<const char*>(address), bytes, kind, Access::Manner::Bulk,
                  call.caller.site},
           region, runningCallback);
}

}  // namespace primer::emulator
