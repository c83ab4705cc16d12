// A program may ask cudaGetLastError long after a call, so the verdict waits until the program
// ends, crashes, or has another fault that the failed call would explain.
#pragma once

#include <algorithm>
#include <string_view>
#include <utility>

#include "checker/checks.hpp"
#include "emulator/checks.h"
#include "model/settings.hpp"
#include "report/report.hpp"

namespace primer::emulator {

inline Fault faultFor(const Failure& failure) {
    const std::string error = cudaGetErrorName(failure.refusal.error);
    const bool isLaunch = failure.kernel != nullptr;
    return {isLaunch ? FaultId::LaunchRefused : FaultId::CudaError,
            callersFrom(failure.caller.site),
            {isLaunch ? "The kernel " + failure.kernel->name + " never ran (" + error + ")."
                      : failure.caller.function + (" returned " + error + "."),
             failure.refusal.cause},
            failure.refusal.fix + (isLaunch ? " Test cudaGetLastError() after each launch."
                                            : " Test the result of each CUDA call.")};
}

class ErrorChecks final : public Observer {
public:
    void resetting(int /*device*/) override { wasReset_ = true; }

    void errorIgnored(const Failure& failure) override {
        const auto isHere = [&](const Fault& each) {
            return each.callers[0] == failure.caller.site;
        };
        if (std::any_of(pending_.begin(), pending_.end(), isHere) || isHarmless(failure)) return;
        if (pending_.empty()) areAllAllocations_ = true;
        if (failure.refusal.error != cudaErrorMemoryAllocation) areAllAllocations_ = false;
        pending_.push_back(faultFor(failure));
        if (isBeingDebugged()) reportPending();
        // A notebook may never end, and must hear of a kernel that did not run.
        if (failure.kernel != nullptr) callWhenPythonResumes(reportToPython);
    }

    void lastErrorRead() override { pending_.clear(); }
    void errorsWentUnread() override { reportPending(); }
    void errorFound() override { reportPending(); }

    // A program can also learn of a failed allocation from its null pointer.
    void programEnded() override {
        if (!areAllAllocations_) reportPending();
    }

private:
    static int reportToPython(void* /*unused*/) {
        const MachineLock lock;
        raisesFaults = false;
        if (!lasting<ErrorChecks>().pending_.empty()) discardLastError();
        lasting<ErrorChecks>().reportPending();
        return 0;
    }

    // Later failures are mostly the first one's consequences.
    void reportPending() {
        for (const Fault& each : std::exchange(pending_, {})) {
            reportAndContinue(each);
            if (!isKeepingGoing) break;
        }
    }

    // Destructors often run after a cudaDeviceReset that has released everything already.
    bool isHarmless(const Failure& failure) const {
        const std::string_view function = failure.caller.function;
        const bool releases = function.find("Free") != std::string_view::npos ||
                              function.find("Destroy") != std::string_view::npos;
        return failure.refusal.isOldNews || (releases && wasReset_) ||
               failure.refusal.error == cudaErrorPeerAccessAlreadyEnabled;
    }

    std::vector<Fault> pending_;
    bool areAllAllocations_ = true;
    bool wasReset_ = false;
};

}  // namespace primer::emulator
