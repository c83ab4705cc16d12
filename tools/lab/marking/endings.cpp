#include "lab/marking/endings.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>

#include "app/text.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

constexpr size_t kReportLines = 20;
constexpr size_t kLongestSignature = 1200;

std::optional<Finding> diagnoseOverrun(const Ending& ending, const std::string& who) {
    const auto bytes = [](uint64_t count) { return app::bytesText(static_cast<double>(count)); };
    switch (ending.overrun) {
    case Ending::Overrun::None:
    case Ending::Overrun::Clock:  // never the program's fault: Sandbox::run has thrown
        break;
    case Ending::Overrun::Time:
        return Finding{
            "out-of-time",
            who + app::format(" did not finish in its %g s of CPU time.", ending.budget.cpuSeconds),
            "a loop never ends. Check that its variable moves towards its limit, "
            "and that its step is never 0."};
    case Ending::Overrun::Idle:
        return Finding{
            "out-of-time",
            who + app::format(" waited for %g s without running.", ending.budget.idleSeconds),
            "host code sleeps, or waits for something that never comes.",
            "",
            {},
            true};
    case Ending::Overrun::Memory:
        return Finding{
            "out-of-memory",
            who + " took more than its " + bytes(ending.budget.memoryBytes) + " of memory.",
            "memory is allocated in a loop, or a size is far too large."};
    case Ending::Overrun::Tasks:
        return Finding{"too-many-processes", who + " started more than " +
                                                 std::to_string(ending.budget.tasks) +
                                                 " processes or CPU threads."};
    case Ending::Overrun::Output:
        return Finding{"too-much-output",
                       who + " printed more than " + bytes(kMaxOutputBytes) + ".",
                       "a printf runs in every thread, or in a loop that never ends."};
    }
    return std::nullopt;
}

// The last is the one that stopped the program. One before it is a failed call that may explain it.
std::optional<Finding> diagnoseFaults(const std::vector<Fault>& faults) {
    if (faults.empty()) return std::nullopt;
    std::string reports;
    for (const Fault& fault : faults) reports += fault.report;
    return Finding{
        faults.back().id,
        "The checker found a fault: " + app::trimmed(excerpt(faults.back().title, 1)) + ".", "",
        excerpt(reports, kReportLines)};
}

Finding functionMissing(const std::string& signature) {
    return {"function-missing", "The file does not define the function that the lab calls.",
            "its name or a parameter's type has changed. It must be exactly this:", signature};
}

// Which lines the harness prints is in files/harness.hpp and running/glue.cpp.
std::optional<Finding> diagnoseHarnessMessage(const std::string& errors) {
    const std::string mark = "\nharness: ";
    const size_t at = errors.rfind(mark);
    if (at == std::string::npos) return std::nullopt;
    const std::string missing = mark + "missing function: ";
    if (errors.compare(at, missing.size(), missing) == 0)
        return functionMissing(printable(errors.substr(at + missing.size(), kLongestSignature)));
    return Finding{
        "cuda-error",
        "After the function returned: " +
            app::trimmed(excerpt(errors.substr(at + mark.size()), 1)) + ".",
        "a CUDA call failed. Check what each one returns, to see which. Often it is given a host "
        "pointer for a device one, the wrong direction, or too large a size.",
        excerpt(errors.substr(0, at), kReportLines)};
}

}  // namespace

std::string excerpt(const std::string& output, size_t mostLines) {
    constexpr size_t kMostLetters = 240;
    const std::vector<std::string> lines = linesOf(output);
    std::string text;
    for (size_t i = 0; i < std::min(mostLines, lines.size()); ++i)
        text +=
            lines[i].substr(0, kMostLetters) + (lines[i].size() > kMostLetters ? "...\n" : "\n");
    if (lines.size() > mostLines)
        text += app::format("(and %zu more lines)\n", lines.size() - mostLines);
    return printable(text);
}

std::optional<Finding> diagnoseCompilation(const Ending& ending, const Lab& lab) {
    if (ending.succeeded()) return std::nullopt;
    if (std::optional<Finding> overrun = diagnoseOverrun(ending, "The compiler"))
        return Finding{"compile-error", overrun->what};
    const Stage& stage = lab.stages.front();
    if (app::contains(ending.err, "undefined reference to `" + stage.function + "("))
        return functionMissing(lab.signature(stage) + "\n");
    const bool isPasted = app::contains(ending.err, "error: stray") ||
                          app::contains(ending.err, "error: extended character");
    return Finding{
        "compile-error",
        "The file does not compile. Fix the first error first: the others may follow from it.",
        isPasted ? "code pasted from a page or a PDF can hold odd spaces, quotes and dashes that "
                   "look like plain ones. Type that line again."
                 : "",
        excerpt(ending.err, kReportLines)};
}

std::optional<Finding> diagnoseEnding(const Run& run) {
    const Ending& ending = run.ending;
    if (ending.succeeded() && run.outputs) return std::nullopt;
    if (auto overrun = diagnoseOverrun(ending, "The program")) return overrun;
    if (auto fault = diagnoseFaults(run.faults)) return fault;
    if (auto error = diagnoseHarnessMessage(ending.err)) return error;
    const int signalNumber = ending.code - 128;
    if (signalNumber > 0 && signalNumber < NSIG) {
        return Finding{
            "crash", app::format("The program crashed: %s.", strsignal(signalNumber)),
            signalNumber == SIGFPE
                ? "host code divides an integer by zero."
                : "host code follows a bad pointer, fails an assert, or throws an exception.",
            excerpt(ending.err, kReportLines)};
    }
    return Finding{
        "ended-early",
        app::format("The program ended, with exit code %d, before the function returned.",
                    ending.code),
        "something calls exit(), perhaps after an error. Only what the function leaves in its "
        "arrays is marked.",
        excerpt(ending.err, kReportLines)};
}

std::optional<Finding> diagnoseLaunch(const Activity& activity) {
    const std::optional<Launch>& launch = activity.refusedLaunch();
    if (!launch) return std::nullopt;
    constexpr uint64_t kMostThreads = 1024;
    std::string reason =
        "a side of the grid or the block is past its limit, or it asks for too much shared memory.";
    if (launch->blocks() == 0 || launch->blockThreads() == 0) {
        reason =
            "a launch needs at least one block and one thread. Round the number of blocks up, "
            "and launch nothing when there is no data.";
    } else if (launch->blockThreads() > kMostThreads) {
        reason = launch->block[1] > 1
                     ? "a block holds at most 1024 threads, which is its sides multiplied together."
                     : "a block holds at most 1024 threads. The first number is the blocks, and "
                       "the second the threads in each.";
    }
    return Finding{"launch-refused",
                   "The launch " + launch->text() + " was refused, so the kernel never ran.",
                   reason};
}

}  // namespace primer::lab
