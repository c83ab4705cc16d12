#include "lab/running/limits.hpp"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <utility>
#include <vector>

#include "app/files.hpp"
#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/running/parallel.hpp"

namespace primer::lab {
namespace {

// From the third field on.
std::vector<std::string> statOf(const std::filesystem::path& task) {
    // The second field is the program's name, in brackets, which may hold anything.
    std::string stat;
    std::getline(std::ifstream(task / "stat"), stat, '\0');  // the task may be gone by now
    return wordsOf(stat.substr(stat.rfind(')') + 1));
}

// One that is gone has just been running. A zombie only waits for its parent.
bool isAsleep(const std::filesystem::path& thread) {
    const std::vector<std::string> words = statOf(thread);
    return !words.empty() && (words.front() == "S" || words.front() == "Z");
}

void addProcess(const std::filesystem::path& process, Usage& usage) {
    const std::vector<std::string> words = statOf(process);
    const auto field = [&](size_t number) {  // as proc(5) numbers them
        return number - 3 < words.size() ? std::strtoull(words[number - 3].c_str(), nullptr, 10)
                                         : 0;
    };
    usage.cpuSeconds += static_cast<double>(field(14) + field(15) + field(16) + field(17)) /
                        static_cast<double>(sysconf(_SC_CLK_TCK));
    usage.tasks += field(20);
    // Linux shows a fork with all its parent's pages. It copies one only on a page fault.
    constexpr uint64_t kForkedWithoutExec = 0x40;  // PF_FORKNOEXEC
    constexpr uint64_t kFewFaults = 200;
    const bool onlyShares = (field(9) & kForkedWithoutExec) != 0 && field(10) < kFewFaults;
    if (!onlyShares) usage.memoryBytes += field(24) * sysconf(_SC_PAGESIZE);
}

using Overrun = Ending::Overrun;

// Enforced by the kernel, for whatever grows faster than we look.
void addBackstops(const Budget& budget, support::Command& command) {
    constexpr rlim_t kSpareTasks = 2000;
    const std::string load = app::readFileIfPresent("/proc/loadavg");  // "0.1 0.2 0.3 1/TASKS 99"
    const rlim_t tasks = std::strtoull(load.c_str() + (load.find('/') + 1), nullptr, 10);
    command.limits = {
        {RLIMIT_CORE, 0}, {RLIMIT_FSIZE, budget.fileBytes}, {RLIMIT_NPROC, tasks + kSpareTasks}};
    if (!budget.mapsGpu) {
        command.limits[RLIMIT_DATA] =
            4 * std::max(kGiB, budget.memoryBytes);  // stacks are mostly unused
        command.limits[RLIMIT_NOFILE] = 256;         // clang keeps each nested #include open
    }
}

Overrun overrunOf(const Budget& budget, const Usage& usage, double asleep, double awake) {
    if (usage.tasks > budget.tasks) return Overrun::Tasks;
    if (usage.memoryBytes > budget.memoryBytes) return Overrun::Memory;
    if (usage.cpuSeconds > budget.cpuSeconds) return Overrun::Time;
    if (asleep > budget.idleSeconds) return Overrun::Idle;
    return awake > budget.clockSeconds ? Overrun::Clock : Overrun::None;
}

}  // namespace

std::string Ending::overrunText() const {
    if (overrun == Overrun::Idle)
        return app::format("waited for %g s without running.", budget.idleSeconds);
    if (overrun == Overrun::Memory)
        return "took more than its " + app::bytesText(budget.memoryBytes) + " of memory.";
    if (overrun == Overrun::Tasks)
        return "started more than " + std::to_string(budget.tasks) + " processes or CPU threads.";
    return app::format("did not finish in its %g s of CPU time.", budget.cpuSeconds);
}

Ending runWithin(const Budget& budget, support::Command command,
                 const std::function<void()>& meanwhile) {
    using Clock = std::chrono::steady_clock;
    constexpr double kSecondsBetweenLooks = 0.02;
    // A longer gap means that lab itself was paused or starved. That time counts against nobody.
    constexpr double kLongestGapSeconds = 0.2;
    Clock::time_point lastLook = Clock::now();
    double secondsAsleep = 0;
    double secondsAwake = 0;
    Overrun overrun = Overrun::None;
    command.shouldStop = [&](pid_t child) {
        meanwhile();
        const double gap = std::chrono::duration<double>(Clock::now() - lastLook).count();
        if (gap < kSecondsBetweenLooks) return false;
        lastLook = Clock::now();
        const Usage usage = usageOfTree(child, budget.tasks);
        (usage.isAsleep ? secondsAsleep : secondsAwake) += std::min(gap, kLongestGapSeconds);
        overrun = overrunOf(budget, usage, secondsAsleep, secondsAwake);
        return overrun != Overrun::None || wasInterrupted();
    };
    command.timeoutSeconds = std::numeric_limits<double>::infinity();
    command.keptOutputBytes = 1 << 20;
    addBackstops(budget, command);

    support::Outcome outcome = support::run(command);
    throwIfInterrupted();
    return {std::move(outcome), budget, overrun};
}

Usage usageOfTree(pid_t root, uint64_t mostTasks) {
    Usage usage;
    std::vector<pid_t> waiting{root};
    while (!waiting.empty() && usage.tasks <= mostTasks) {
        const std::filesystem::path process = "/proc/" + std::to_string(waiting.back());
        waiting.pop_back();
        addProcess(process, usage);
        std::error_code gone;
        for (std::filesystem::directory_iterator thread(process / "task", gone), end;
             !gone && thread != end; thread.increment(gone)) {
            usage.isAsleep = usage.isAsleep && isAsleep(thread->path());
            std::ifstream children(thread->path() / "children");
            for (pid_t child = 0; children >> child;) waiting.push_back(child);
        }
    }
    return usage;
}

}  // namespace primer::lab
