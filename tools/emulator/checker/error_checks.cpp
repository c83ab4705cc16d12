// A program may ask cudaGetLastError long after a call, so the verdict waits until the program
// ends, crashes, or has another fault that the failed call would explain.
#include <algorithm>
#include <string_view>
#include <utility>

#include "checker/checks.hpp"
#include "emulator/api.h"
#include "model/settings.hpp"
#include "report/report.hpp"

namespace primer::emulator {
namespace {

Fault faultFor(const Failure& failure) {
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
        const bool isKnown = std::any_of(
            pending_.begin(), pending_.end(),
            [&](const Pending& each) { return each.fault.callers.front() == failure.caller.site; });
        if (isKnown || isHarmless(failure)) return;
        pending_.push_back({faultFor(failure), failure.refusal.error});
        if (isBeingDebugged()) reportPending();
    }

    void lastErrorRead() override { pending_.clear(); }
    void errorsWentUnread() override { reportPending(); }
    void errorFound() override { reportPending(); }

    // A program can also learn of a failed allocation from its null pointer.
    void programEnded() override {
        const auto isAllocation = [](const Pending& each) {
            return each.error == cudaErrorMemoryAllocation;
        };
        if (!std::all_of(pending_.begin(), pending_.end(), isAllocation)) reportPending();
    }

private:
    // Later failures are mostly the first one's consequences.
    void reportPending() {
        for (const Pending& each : std::exchange(pending_, {})) {
            reportAndContinue(each.fault);
            if (!isKeepingGoing) break;
        }
    }

    struct Pending {
        Fault fault;
        cudaError_t error;
    };

    // Destructors often run after a cudaDeviceReset that has released everything already.
    bool isHarmless(const Failure& failure) const {
        const std::string_view function = failure.caller.function;
        const bool releases = function.find("Free") != std::string_view::npos ||
                              function.find("Destroy") != std::string_view::npos;
        return failure.refusal.isOldNews || (releases && wasReset_) ||
               failure.refusal.error == cudaErrorPeerAccessAlreadyEnabled;
    }

    std::vector<Pending> pending_;
    bool wasReset_ = false;
};

}  // namespace

void addErrorChecks() {
    addObserver(new ErrorChecks);
}

}  // namespace primer::emulator
