#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

namespace primer::support {
namespace {

constexpr int kMostOpenFiles = 4096;

int checked(int result, const char* what) {
    if (result < 0) throw std::system_error(errno, std::generic_category(), what);
    return result;
}

class Pipe {
public:
    Pipe() { checked(pipe2(ends_.data(), O_CLOEXEC), "pipe"); }
    ~Pipe() {
        close(ends_[0]);
        close(ends_[1]);
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    int readEnd() const { return ends_[0]; }
    int writeEnd() const { return ends_[1]; }

private:
    std::array<int, 2> ends_{};
};

std::vector<char*> pointersTo(const std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environmentFor(const Command& command) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string name(*entry, std::strcspn(*entry, "="));
        if (command.environment.count(name) == 0) entries.emplace_back(*entry);
    }
    for (const auto& [name, value] : command.environment) {
        if (value) entries.push_back(name + "=" + *value);
    }
    return entries;
}

[[noreturn]] void failToStart(const char* program) {
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", program, std::strerror(errno));
    _exit(127);
}

pid_t start(const Command& command, const Pipe& out, const Pipe& err) {
    // Built before the fork: in a program with threads, the child must not allocate.
    const std::vector<std::string> environment = environmentFor(command);
    const std::vector<char*> argv = pointersTo(command.arguments);
    const std::vector<char*> envp = pointersTo(environment);
    const pid_t child = checked(fork(), "fork");
    if (child > 0) return child;

    setpgid(0, 0);                     // so that its own children can be killed with it
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // that group no longer hears Ctrl-C
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out.writeEnd(), STDOUT_FILENO);
    dup2(err.writeEnd(), STDERR_FILENO);
    // Streams that other threads have open are not closed by exec.
    for (int file = STDERR_FILENO + 1; file < kMostOpenFiles; ++file) close(file);
    for (const auto& [resource, most] : command.limits) {
        const rlimit limit{most, most};
        setrlimit(resource, &limit);
    }
    if ((command.folder.empty() || chdir(command.folder.c_str()) == 0) &&
        (!command.prepare || command.prepare())) {
        execvpe(argv[0], argv.data(), envp.data());
    }
    failToStart(argv[0]);
}

// The start says what went wrong first, and the end says how the program ended.
void dropMiddle(std::string& text, size_t mostBytes) {
    if (text.size() > mostBytes) text.erase(mostBytes / 2, text.size() - mostBytes * 3 / 4);
}

// Waits briefly for output. Returns whether there was any.
bool collect(const Pipe& out, const Pipe& err, int waitMilliseconds, size_t mostBytes,
             Outcome& outcome) {
    std::array<pollfd, 2> pipes{{{out.readEnd(), POLLIN, 0}, {err.readEnd(), POLLIN, 0}}};
    if (poll(pipes.data(), pipes.size(), waitMilliseconds) <= 0) return false;
    std::array<char, 1 << 16> chunk{};
    for (const pollfd& pipe : pipes) {
        if ((pipe.revents & POLLIN) == 0) continue;
        const ssize_t length = read(pipe.fd, chunk.data(), chunk.size());
        std::string& text = pipe.fd == out.readEnd() ? outcome.out : outcome.err;
        if (length > 0) text.append(chunk.data(), length);
        dropMiddle(text, mostBytes);
    }
    return true;
}

int codeOf(int status) {
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

Outcome run(const Command& command) {
    using Clock = std::chrono::steady_clock;
    const Pipe out;
    const Pipe err;
    const pid_t child = start(command, out, err);
    auto deadline = Clock::now() + std::chrono::duration<double>(command.timeoutSeconds);

    Outcome outcome;
    const auto reasonToStop = [&]() -> std::optional<Outcome::End> {
        if (Clock::now() > deadline) return Outcome::End::TimedOut;
        if (command.shouldStop && command.shouldStop(child)) return Outcome::End::Stopped;
        return std::nullopt;
    };
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        const bool stopped = outcome.end != Outcome::End::Exited;
        if (stopped) {
            // A process that is stuck in a driver survives SIGKILL, and must not hold us too.
            if (Clock::now() > deadline) break;
            usleep(1000);
        } else if (const std::optional<Outcome::End> end = reasonToStop()) {
            outcome.end = *end;
            kill(-child, SIGKILL);
            deadline = Clock::now() + std::chrono::milliseconds(500);
        } else {
            collect(out, err, 2, command.keptOutputBytes, outcome);
        }
    }
    kill(-child, SIGKILL);
    // A pipe holds at most this many chunks. A process that has left the group may write for ever.
    for (int chunks = 16; chunks > 0; --chunks) {
        if (!collect(out, err, 0, command.keptOutputBytes, outcome)) break;
    }

    if (outcome.end == Outcome::End::Exited && WIFSIGNALED(status))
        outcome.end = Outcome::End::Signalled;
    outcome.code = outcome.end == Outcome::End::TimedOut ? 128 + SIGKILL : codeOf(status);
    return outcome;
}

int runAttached(const std::vector<std::string>& arguments) {
    const std::vector<char*> argv = pointersTo(arguments);
    const pid_t child = checked(fork(), "fork");
    if (child == 0) {
        execvp(argv[0], argv.data());
        failToStart(argv[0]);
    }
    int status = 0;
    checked(waitpid(child, &status, 0), "waitpid");
    return codeOf(status);
}

}  // namespace primer::support
