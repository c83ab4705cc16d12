#include "api/pauses.hpp"

#include <sys/resource.h>

#include <chrono>

namespace primer::emulator {
namespace {

constexpr std::chrono::milliseconds kLongEnough(80);

std::chrono::steady_clock::time_point workEnded;
thread_local long sleepsBeforeWork = 0;

// Time that a busy machine takes from the thread is not counted here, so answers do not vary.
long sleepsSoFar() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

}  // namespace

void noteWorkEnded() {
    workEnded = std::chrono::steady_clock::now();
    sleepsBeforeWork = sleepsSoFar();
}

bool hasSleptSinceWork() {
    return std::chrono::steady_clock::now() - workEnded > kLongEnough &&
           sleepsSoFar() > sleepsBeforeWork;
}

}  // namespace primer::emulator
