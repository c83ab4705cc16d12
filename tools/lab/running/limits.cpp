#include "lab/running/limits.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "lab/running/parallel.hpp"
#include "lab/running/usage.hpp"

namespace primer::lab {
namespace {

using Overrun = Ending::Overrun;

// Time is counted on the CPU, so that a busy machine changes no marks. This much longer on the
// clock catches a program that only waits.
constexpr double kClockSecondsPerCpuSecond = 5;

// Enforced by the kernel, for whatever grows faster than we look.
void addBackstops(const Budget& budget, support::Command& command) {
    constexpr rlim_t kSpareTasks = 2000;
    command.limits = {{RLIMIT_CORE, 0},
                      {RLIMIT_FSIZE, kMaxFileBytes},
                      {RLIMIT_NPROC, tasksOnMachine() + kSpareTasks}};
    if (!budget.mapsGpu) {
        command.limits[RLIMIT_DATA] = 4 * budget.memoryBytes;
        command.limits[RLIMIT_NOFILE] = 64;
    }
}

Overrun overrunOf(const Usage& usage, const Budget& budget) {
    if (usage.tasks > budget.tasks) return Overrun::Tasks;
    if (usage.memoryBytes > budget.memoryBytes) return Overrun::Memory;
    return usage.cpuSeconds > budget.cpuSeconds ? Overrun::Time : Overrun::None;
}

}  // namespace

Ending runWithin(const Budget& budget, support::Command command) {
    using Clock = std::chrono::steady_clock;
    Overrun overrun = Overrun::None;
    Clock::time_point nextLook = Clock::now();
    command.shouldStop = [&](pid_t child) {
        if (Clock::now() < nextLook) return false;
        nextLook = Clock::now() + std::chrono::milliseconds(20);
        overrun = overrunOf(usageOfTree(child, budget.tasks), budget);
        return overrun != Overrun::None || wasInterrupted();
    };
    command.timeoutSeconds = std::max(10.0, kClockSecondsPerCpuSecond * budget.cpuSeconds);
    command.maxOutputBytes = kMaxOutputBytes;
    addBackstops(budget, command);

    support::Outcome outcome = support::run(command);
    throwIfInterrupted();
    if (outcome.end == support::Outcome::End::TimedOut) overrun = Overrun::Time;
    if (outcome.end == support::Outcome::End::TooMuchOutput) overrun = Overrun::Output;
    return {budget, overrun, outcome.code, std::move(outcome.out), std::move(outcome.err)};
}

}  // namespace primer::lab
