#include "lab/running/usage.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "app/files.hpp"
#include "lab/content/text.hpp"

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

bool isStillAFork(pid_t process) {
    constexpr size_t kFlagsWord = 6;
    constexpr uint64_t kForkedWithoutExec = 0x40;  // Linux's PF_FORKNOEXEC
    const std::vector<std::string> words = statOf("/proc/" + std::to_string(process));
    return words.size() > kFlagsWord &&
           (std::strtoull(words[kFlagsWord].c_str(), nullptr, 10) & kForkedWithoutExec) != 0;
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
    usage.memoryBytes += field(24) * sysconf(_SC_PAGESIZE);
}

}  // namespace

Usage usageOfTree(pid_t root, uint64_t mostTasks) {
    if (isStillAFork(root)) return {0, 0, 1, false};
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

uint64_t tasksOnMachine() {
    const std::string load = app::readFileIfPresent("/proc/loadavg");  // "0.1 0.2 0.3 1/TASKS 99"
    return std::strtoull(load.c_str() + (load.find('/') + 1), nullptr, 10);
}

uint64_t outOfMemoryKills() {
    std::ifstream counters("/proc/vmstat");
    std::string name;
    for (uint64_t count = 0; counters >> name >> count;) {
        if (name == "oom_kill") return count;
    }
    return 0;
}

}  // namespace primer::lab
