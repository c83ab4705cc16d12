// Runs another program, with no shell in between, under a limit on time.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace primer::support {

struct Command {
    std::vector<std::string> arguments;  // the first is the program, looked up on PATH
    // Changes to this process's environment. No value removes the variable.
    std::map<std::string, std::optional<std::string>> environment{};
    std::filesystem::path folder{};
    double timeoutSeconds = 600;
    size_t keptOutputBytes = size_t{256} << 20;  // of each stream; the middle of more is dropped
    std::map<int, rlim_t> limits{};              // by RLIMIT_ name
    // Asked every few milliseconds while the program runs, for limits of the caller's own.
    std::function<bool(pid_t)> shouldStop{};
    // Runs in the new process, and must not allocate. If it fails, the program is not started.
    std::function<bool()> prepare{};
};

struct Outcome {
    enum class End { Exited, Signalled, TimedOut, Stopped };

    End end = End::Exited;
    int code = 0;  // the exit code, or 128 plus the signal; 127 if the program did not start
    std::string out;
    std::string err;

    bool succeeded() const { return end == End::Exited && code == 0; }
};

// Its input is empty and its output is captured. Whatever it leaves running is killed.
Outcome run(const Command& command);

// It shares this process's input and output, and has no limits. Returns Outcome's code.
int runAttached(const std::vector<std::string>& arguments);

}  // namespace primer::support
