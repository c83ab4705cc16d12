#include "libraries/nvidia/library_call.hpp"

#include <string_view>

#include "api/capture.hpp"
#include "api/transfers.hpp"
#include "emulator/checks.h"
#include "model/memory.hpp"

namespace primer::emulator {
namespace {

struct LibraryFailure {
    Caller caller;
    LibraryRefusal refusal;
};

// A plain pointer, because calls come even from static destructors.
thread_local const LibraryFailure* latestLibraryFailure = nullptr;

[[noreturn]] void reportArgument(const Caller& caller, const char* name, FaultId kind,
                                 const Text& problem, const Text& fix) {
    const Text cause = "In " + std::string(caller.function) + ", `" + name + "` " + problem;
    reportAndEnd({kind, callersFrom(caller.site), {cause}, fix});
}

}  // namespace

int LibraryCall::run(const std::function<void()>& body, LibraryStatus runtimeFailed) {
    delete std::exchange(latestLibraryFailure, nullptr);
    try {
        body();
        return 0;
    } catch (const LibraryRefusal& refusal) {
        latestLibraryFailure = new LibraryFailure{caller, refusal};
        return refusal.error.code;
    } catch (const Refusal& refusal) {
        if (refusal.isOldNews) return runtimeFailed.code;
        latestLibraryFailure =
            new LibraryFailure{caller, {runtimeFailed, refusal.cause, refusal.fix}};
        return runtimeFailed.code;
    } catch (const RaisedFault& fault) {
        return errorFor(fault) == cudaSuccess ? 0 : runtimeFailed.code;
    }
}

// False for no memory at all, and for ordinary host memory, whose size is not known.
bool LibraryCall::isCheckable(const char* name, const Routine::Area& area, FaultId pastEnd) const {
    if (area.box.isEmpty()) return false;
    if (area.rows.start == nullptr) {
        reportArgument(caller, name, FaultId::NullPointer, "is a null pointer.",
                       "check that cudaMalloc was called for this pointer, and that it succeeded.");
    }
    const Region* region = memory().find(area.rows.start);
    if (region == nullptr && takesHostMemory) return false;
    if (region == nullptr) {
        reportArgument(caller, name, FaultId::HostPointerInKernel,
                       "points to memory that belongs to the CPU, which a GPU cannot reach.",
                       "allocate with cudaMalloc, copy with cudaMemcpy, and pass the device "
                       "pointer.");
    }
    if (!region->isLive()) {
        reportArgument(
            caller, name, FaultId::UseAfterFree,
            "is " + region->title() + ", which was freed at " + lineOf(region->freedAt) + ".",
            "call cudaFree only after the last call that uses the memory.");
    }
    if (const std::optional<Text> problem = whyTooSmall(*region, area.rows, area.box)) {
        reportArgument(caller, name, pastEnd, *problem,
                       "compare the call's sizes with the allocation's. The call counts elements, "
                       "and a matrix takes its leading dimension times its number of columns.");
    }
    return true;
}

void LibraryCall::reads(const char* name, const Routine::Area& area) {
    if (isCheckable(name, area, FaultId::GlobalReadOutOfBounds)) routine_.reads.push_back(area);
}

void LibraryCall::writes(const char* name, const Routine::Area& area) {
    if (isCheckable(name, area, FaultId::GlobalWriteOutOfBounds)) routine_.writes.push_back(area);
}

void LibraryCall::submitWork(cudaStream_t queue, std::function<void()> work, Then then) {
    requireNoStickyError(device, true);
    if (takesHostMemory) then = Then::Wait;
    if (then == Then::Wait) requireNotCaptured(stream(queue));
    routine_.function = std::move(work);
    submit(stream(queue), std::move(routine_), then);
}

void LibraryCall::useOnHost(const char* name, const void* address, size_t bytes, Access::Kind kind,
                            const char* fixForDevicePointer) const {
    const Region* region = memory().find(address);
    if (region != nullptr && !region->isVisibleToHost()) {
        reportArgument(caller, name, FaultId::DevicePointerOnHost,
                       "must be on the host here, but it is in " + region->title() + ".",
                       fixForDevicePointer);
    }
    noteHostAccess(address, bytes, kind, Access::Manner::Bulk);
}

void LibraryCall::refuseMissingFeature(const std::string& feature) const {
    reportAndEnd({FaultId::UnsupportedLibraryFeature,
                  callersFrom(caller.site),
                  {"The emulator does not support " + feature + " in " + caller.function + "."},
                  "run this program on a GPU."});
}

void libraryResultIgnored() {
    if (latestLibraryFailure == nullptr) return;
    const Unwatched unwatched;
    const auto& [caller, refusal] = *latestLibraryFailure;
    // Clean-up code often destroys a handle that it never came to create.
    if (std::string_view(caller.function).find("Destroy") != std::string_view::npos) return;
    report({FaultId::CudaError,
            callersFrom(caller.site),
            {std::string(caller.function) + " returned " + refusal.error.name + ".", refusal.cause},
            refusal.fix + " Test the status that each call returns."});
}

}  // namespace primer::emulator
