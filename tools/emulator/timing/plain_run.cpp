#include "timing/plain_run.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>

#include "engine/grid_run.hpp"
#include "engine/kernels.hpp"
#include "support/process.hpp"
#include "timing/launch_sample.hpp"

namespace primer::emulator {
namespace {

// Each of the recipe's first two lines is a command, with tabs between its words. The first takes
// the rest of the recipe, and the second takes the first one's output. Empty if either fails.
std::string follow(const std::string& recipe) {
    std::istringstream lines(recipe);
    std::array<std::string, 2> commands;
    for (std::string& command : commands) std::getline(lines, command);
    std::string code = recipe.substr(lines.tellg());
    for (const std::string& line : commands) {
        const auto input = static_cast<int>(syscall(SYS_memfd_create, "primer-plain-code", 0));
        const std::string path =
            "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(input);
        std::ofstream(path) << code;
        support::Command command;
        std::istringstream words(line + '\t' + path);
        for (std::string word; std::getline(words, word, '\t');) command.arguments.push_back(word);
        const support::Outcome outcome = support::run(command);
        close(input);
        if (!outcome.succeeded()) return "";
        code = outcome.out;
    }
    return code + '\0';  // and an empty recipe
}

// The child must leave no trace, even if its launch goes wrong: no output, no file, no change to
// memory that it shares with its parent, and no core dump.
void isolate(int pipe) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::ifstream mappings("/proc/self/maps");
    for (std::string line; std::getline(mappings, line);) {
        char* start = nullptr;
        char* end = nullptr;
        char kind = 0;
        if (std::sscanf(line.c_str(), "%p-%p rw%*c%c", &start, &end, &kind) == 3 && kind == 's')
            mprotect(start, end - start, PROT_READ);
    }
    for (int file = 0; file < FD_SETSIZE; ++file) {
        if (file != pipe) close(file);
    }
    const rlimit none{};
    for (const int resource : {RLIMIT_NOFILE, RLIMIT_CORE}) setrlimit(resource, &none);
}

// An exception must not reach the child's copy of the program.
// NOLINTNEXTLINE(bugprone-exception-escape)
[[noreturn]] void runInChild(Operation launch, EmbeddedModule& module, const std::string& ptx,
                             int pipe) noexcept {
    isolate(pipe);
    const ObservedOnlyIf observed(false);
    Grid& grid = std::get<Grid>(launch.work);
    addKernel(addVersionOf(module, ptx.c_str()), grid.kernel->program->kernel->name.c_str(), &ptx);
    grid.kernel = findKernel(&ptx);
    LaunchSample sample(launch);
    GridRun run(launch, &sample);
    if (!run.advance(false) || run.error() != cudaSuccess) _exit(1);
    run.countLoops();
    const Measurement measurement = sample.measure();
    _exit(write(pipe, &measurement, sizeof(measurement)) > 0 ? 0 : 1);
}

}  // namespace

PlainRun::PlainRun(const Operation& launch) {
    EmbeddedModule& module = *std::get<Grid>(launch.work).kernel->module;
    if (*module.recipeForPlainPtx() == '\0') return;
    const auto [ptx, isNew] =
        lasting<std::map<const EmbeddedModule*, std::string>>().try_emplace(&module);
    if (isNew) ptx->second = follow(module.recipeForPlainPtx());
    std::array<int, 2> ends{};
    if (ptx->second.empty() || pipe2(ends.data(), O_CLOEXEC) != 0) return;
    child_ = fork();
    if (child_ == 0) runInChild(launch, module, ptx->second, ends[1]);
    close(ends[1]);
    pipe_ = ends[0];
}

PlainRun::~PlainRun() {
    if (pipe_ >= 0) close(pipe_);
    // The program may have waited for the child itself, and its number may then be in use again.
    if (child_ < 0 || waitpid(child_, nullptr, WNOHANG) != 0) return;
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
}

// Plain code is the faster. But with a race, it may loop for ever where the real launch did not.
std::optional<Measurement> PlainRun::result() const {
    using namespace std::chrono_literals;
    const auto patience = 10s + 4 * (std::chrono::steady_clock::now() - start_);
    pollfd wanted{pipe_, POLLIN, 0};
    Measurement measurement;
    if (child_ < 0 || TEMP_FAILURE_RETRY(poll(&wanted, 1, static_cast<int>(patience / 1ms))) != 1 ||
        read(pipe_, &measurement, sizeof(measurement)) != sizeof(measurement))
        return std::nullopt;
    return measurement;
}

}  // namespace primer::emulator
