// Explains a compilation or a run that did not get as far as a result.
#include <algorithm>
#include <csignal>
#include <cstring>

#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/files/glue.hpp"
#include "lab/marking/findings.hpp"

namespace primer::lab {
namespace {

constexpr size_t kReportLines = 20;

Finding diagnoseOverrun(const Ending& ending) {
    const std::string what = "The program " + ending.overrunText();
    if (ending.overrun == Ending::Overrun::Memory) return {"out-of-memory", what};
    if (ending.overrun == Ending::Overrun::Tasks) return {"too-many-processes", what};
    return {"out-of-time", what,
            ending.overrun == Ending::Overrun::Idle
                ? "host code sleeps, or waits for something that never comes."
                : "a loop never ends, or the code does far more work than the task needs."};
}

// The emulator's own report has the reason, so none is guessed.
Finding reported(const std::string& diagnosis, const std::string& what, const std::string& report) {
    return {diagnosis, what, "", excerpt(report, kReportLines), {}, true};
}

// The last is the one that stopped the program. One before it is a failed call that may explain it.
std::optional<Finding> diagnoseFaults(const std::vector<RunReport::Fault>& faults) {
    if (faults.empty()) return std::nullopt;
    std::string reports;
    for (const RunReport::Fault& fault : faults) reports += fault.text;
    const std::string title = app::trimmed(excerpt(faults.back().title, 1));
    return reported(faults.back().id, "The checker found a fault: " + title + ".", reports);
}

// Warnings and the insides of a library must not push the error, or the student's own line, out of
// sight. Only a library's files have absolute paths, and the indented lines quote a file.
std::string errorsIn(const std::string& messages) {
    std::string kept;
    bool isShown = true;
    bool isOfWarning = false;
    for (const std::string& line : linesOf(messages)) {
        if (!app::startsWith(line, " ")) {
            const bool isNote = app::contains(line, ": note: ");
            if (!isNote) isOfWarning = app::contains(line, ": warning: ");
            isShown = !isOfWarning && !app::startsWith(line, "In file included from /") &&
                      (!isNote || line[0] != '/');
        }
        if (isShown) kept += line + "\n";
    }
    return kept;
}

}  // namespace

std::string excerpt(const std::string& output, size_t mostLines) {
    constexpr size_t kMostLetters = 400;
    const std::vector<std::string> lines = linesOf(output);
    std::string text;
    for (size_t i = 0; i < std::min(mostLines, lines.size()); ++i)
        text +=
            lines[i].substr(0, kMostLetters) + (lines[i].size() > kMostLetters ? "...\n" : "\n");
    if (lines.size() > mostLines)
        text += app::format("(and %zu more lines)\n", lines.size() - mostLines);
    return printable(text);
}

std::optional<Finding> diagnoseCompilation(const Ending& ending) {
    if (ending.succeeded()) return std::nullopt;
    if (ending.overrun != Ending::Overrun::None)
        return Finding{"compile-error", "The compiler " + ending.overrunText()};
    return Finding{
        "compile-error",
        "The file does not compile. Fix the first error first: the others may follow from it.", "",
        excerpt(errorsIn(ending.err), kReportLines)};
}

std::vector<std::string> warningsIn(const Ending& compilation) {
    constexpr size_t kMostWarnings = 10;
    std::vector<std::string> warnings;
    for (const std::string& line : linesOf(compilation.err)) {
        const bool matters =
            app::contains(line, "[-Wdeprecated-declarations]") || app::contains(line, kUnusedValue);
        const std::string warning = app::trimmed(excerpt(line, 1));
        if (matters && warnings.size() < kMostWarnings &&
            std::count(warnings.begin(), warnings.end(), warning) == 0)
            warnings.push_back(warning);
    }
    return warnings;
}

std::optional<Finding> diagnoseEnding(const Run& run, const Lab& lab, const Problem& problem) {
    const Ending& ending = run.ending;
    if (ending.succeeded() && run.outputs && run.report.faults.empty()) return std::nullopt;
    if (ending.overrun != Ending::Overrun::None) return diagnoseOverrun(ending);
    if (auto fault = diagnoseFaults(run.report.faults)) return fault;
    if (ending.code == harness::kFunctionMissing) {
        return Finding{
            "function-missing", "The file does not define the function that the lab calls.",
            "its name or a parameter's type has changed, or it is static, inline, __global__ or "
            "in a namespace. It must be exactly this:",
            lab.signature(lab.stages[problem.stage]) + "\n"};
    }
    if (ending.code == harness::kCudaFailed) {
        return Finding{
            "cuda-error", "After the function returned, CUDA reported an error.",
            "a CUDA call or a kernel failed. Check what each call returns, to see which.",
            excerpt(ending.err, kReportLines)};
    }
    const int signalNumber = ending.code - 128;
    if (signalNumber > 0 && signalNumber < NSIG) {
        return Finding{"crash", app::format("The program crashed: %s.", strsignal(signalNumber)),
                       signalNumber == SIGFPE ? "host code divides an integer by zero." : "",
                       excerpt(ending.err, kReportLines)};
    }
    return Finding{
        "ended-early",
        app::format("The program ended, with exit code %d, before its results were saved.",
                    ending.code),
        "", excerpt(ending.err, kReportLines)};
}

std::optional<Finding> diagnoseLaunch(const RunReport& report) {
    const std::optional<RunReport::Refusal>& refusal = report.refusal;
    if (!refusal) return std::nullopt;
    return reported(
        "launch-refused",
        "The launch " + refusal->launch.text() + " was refused, so the kernel never ran.",
        refusal->cause + "\nUsual fix: " + refusal->fix);
}

}  // namespace primer::lab
