#include "libraries/nvidia/library_call.hpp"

#include <string_view>
#include <utility>

#include "emulator/library_calls.h"
#include "model/fault.hpp"

namespace primer::emulator {
namespace {

struct LibraryFailure {
    Caller caller;
    LibraryRefusal refusal;
};

// A plain pointer, because calls come even from static destructors.
thread_local const LibraryFailure* latestLibraryFailure = nullptr;

int failWith(const Caller& caller, const LibraryRefusal& refusal) {
    latestLibraryFailure = new LibraryFailure{caller, refusal};
    return refusal.status.code;
}

}  // namespace

int serveLibrary(const std::function<void(Call&)>& body, LibraryStatus runtimeFailed,
                 Caller caller) {
    Call call(caller);
    delete std::exchange(latestLibraryFailure, nullptr);
    try {
        body(call);
        return 0;
    } catch (const LibraryRefusal& refusal) {
        return failWith(caller, refusal);
    } catch (const Refusal& refusal) {
        if (refusal.isOldNews) return runtimeFailed.code;
        return failWith(caller, {runtimeFailed, refusal.cause, refusal.fix});
    }
}

void refuseMissingFeature(const Call& call, const std::string& feature) {
    reportAndEnd(
        {FaultId::UnsupportedLibraryFeature,
         callersFrom(call.caller.site),
         {"The emulator does not support " + feature + " in " + call.caller.function + "."},
         "run this program on a GPU."});
}

void libraryResultIgnored() {
    if (latestLibraryFailure == nullptr) return;
    const Unwatched unwatched;
    const auto& [caller, refusal] = *latestLibraryFailure;
    // Clean-up code often destroys a handle that it never came to create.
    if (std::string_view(caller.function).find("Destroy") != std::string_view::npos) return;
    report(
        {FaultId::CudaError,
         callersFrom(caller.site),
         {std::string(caller.function) + " returned " + refusal.status.name + ".", refusal.cause},
         refusal.fix + " Test the status that each call returns."});
}

}  // namespace primer::emulator
