// Replaces a guess at why a case failed with a cause that was seen: in its run, in the other cases,
// or by the compiler.
#include <array>
#include <cstring>
#include <set>
#include <utility>

#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/exam.hpp"
#include "lab/marking/findings.hpp"

namespace primer::lab {
namespace {

// The checker would blame the harness, which is the first to use the array again.
std::optional<Finding> freedArray(const Lab& lab, const Run& run, const std::string& diagnosis) {
    const std::optional<Clues::FreedArray>& freed = run.report.clues.freedArray;
    if (!freed || freed->argument >= lab.arguments.size()) return std::nullopt;
    const std::string array = "`" + lab.arguments[freed->argument].name + "`";
    if (freed->isByReset) {
        return Finding{diagnosis,
                       "cudaDeviceReset, at " + freed->place.text() +
                           ", freed all the memory on the GPU, and " + array + " with it.",
                       "a reset belongs at the very end of main, if anywhere. The function's "
                       "caller still needs the arrays, so remove the call."};
    }
    return Finding{diagnosis, array + " is freed at " + freed->place.text() + ".",
                   "the arrays that the function is given belong to its caller, which still "
                   "needs them. Free only what you allocate."};
}

// `dim3 block = (16, 16)` and `<<<(x, y), ...>>>` both compile, with a warning.
std::optional<std::string> commaForDim3(const Lab& lab, const Answer& answer,
                                        const std::vector<std::string>& warnings) {
    const std::vector<std::string> lines = linesOf(answer.source);
    for (const std::string& warning : warnings) {
        const size_t line = std::strtoul(warning.c_str() + (warning.find(':') + 1), nullptr, 10);
        if (!app::startsWith(warning, lab.sourceName()) || !app::contains(warning, kUnusedValue) ||
            line - 1 >= lines.size() ||
            !(app::contains(lines[line - 1], "dim3") || app::contains(lines[line - 1], "<<<")))
            continue;
        return app::format(
            "line %zu has (x, y) where it needs dim3(x, y). In plain brackets the comma is an "
            "operator that drops x, so the shape is y x 1.",
            line);
    }
    return std::nullopt;
}

std::optional<std::string> ignoredBlockIndex(const Answer& answer, const Run& run) {
    const uint64_t blocks = run.report.largestLaunch.value_or(Launch{}).blocks();
    if (blocks < 2 || usesAny(answer, {"blockIdx", "cooperative_groups", "asm", "atomicAdd"}))
        return std::nullopt;
    return "the code never uses blockIdx, so every block works on the same elements.";
}

std::optional<std::string> overwrite(const Lab& lab, const Run& run, const Values& expected,
                                     const Cell& cell) {
    const std::optional<Clues::Overwrite>& clue = run.report.clues.overwrite;
    if (!clue || !run.outputs) return std::nullopt;
    const Argument& argument = lab.arguments[cell.argument];
    std::array<char, sizeof(clue->bits)> bytes{};
    std::memcpy(bytes.data(), &clue->bits, bytes.size());
    const double lost = argument.type->load(bytes.data());
    if (!lab.tolerance.allows(lost, expected[cell.argument][cell.index])) return std::nullopt;
    const bool isOneLine = clue->stored.text() == clue->overwritten.text();
    return app::format(
        "%s stores the right value, %s, in %s[%zu]. Then %s overwrites it with %s. %s",
        clue->stored.text().c_str(), argument.type->text(lost).c_str(), argument.name.c_str(),
        cell.index, isOneLine ? "the same line" : clue->overwritten.text().c_str(),
        argument.type->text((*run.outputs)[cell.argument][cell.index]).c_str(),
        isOneLine ? "That line runs once too often for this element."
                  : "If only one of the two stores should happen, an `else` is missing.");
}

// " (see line 6 and line 8)", for the `return`s from the start of the kernel to the barrier.
std::string returnsBefore(const Lab& lab, const std::string& source, const Place& barrier) {
    if (barrier.file != lab.sourceName()) return "";
    std::vector<std::string> found;
    std::string_view before;
    for (const std::string_view token : tokensOf(source)) {
        if (token == "__global__" || (std::exchange(before, token) == "return" && token == ";")) {
            const auto end = source.begin() + (token.data() - source.data());
            const size_t line = 1 + std::count(source.begin(), end, '\n');
            if (line >= barrier.line) break;
            token == ";" ? found.push_back(app::format("line %zu", line)) : found.clear();
        }
    }
    return found.empty() ? "" : " (see " + app::join(found, " and ") + ")";
}

std::optional<std::string> earlyReturn(const Lab& lab, const Answer& answer, const Run& run) {
    const std::optional<Clues::EarlyReturn>& clue = run.report.clues.earlyReturn;
    if (!clue) return std::nullopt;
    return app::format(
        "%u of a block's %u threads return early%s, before the __syncthreads() at %s. So they "
        "never do their part of the work after it. Put an `if` around the work that they must "
        "skip, and let every thread go on to the barrier.",
        clue->absentThreads, clue->blockThreads,
        returnsBefore(lab, answer.source, clue->barrier).c_str(), clue->barrier.text().c_str());
}

bool differOnlyInSizes(const Lab& lab, const Case& first, const Case& second) {
    std::set<std::optional<size_t>> sizes;
    for (const Argument& argument : lab.arguments) {
        for (const Amount& side : argument.shape) sizes.insert(side.argument);
    }
    return allOf(first.values, [&](const auto& value) {
        const auto other = second.values.find(value.first);
        return sizes.count(value.first) > 0 ||
               (other != second.values.end() &&
                other->second.least.number == value.second.least.number);
    });
}

// A formula that is right for several sizes is not the fault. Hidden cases give nothing away here.
std::optional<std::string> onlyLargeSizes(const Marks& marks, const Lab& lab, const Exam& exam,
                                          const Case& failed) {
    constexpr double kWarp = 32;
    std::vector<std::string> suspects;
    for (const size_t size : lab.stages[failed.stage].parameters) {
        if (lab.arguments[size].isArray() || !lab.arguments[size].type->isWhole) continue;
        std::set<double> right;
        std::set<double> wrong;
        bool hasRightTwin = false;
        for (size_t i = 0; i < marks.cases.size(); ++i) {
            const std::optional<Finding>& finding = marks.cases[i].finding;
            const Case& other = lab.cases[i];
            if (other.stage != failed.stage || other.isHidden || (finding && !finding->wrongCell))
                continue;
            (finding ? wrong : right).insert(exam.problem(i).inputs[size].front());
            hasRightTwin = hasRightTwin || (!finding && differOnlyInSizes(lab, failed, other));
        }
        if (wrong.empty() || *wrong.begin() <= kWarp) continue;
        const auto larger = right.lower_bound(*wrong.begin());
        if (std::distance(right.begin(), larger) < 2 || (larger != right.end() && !hasRightTwin))
            continue;
        suspects.push_back(
            app::format("Every case with `%s` up to %.0f has the right values, and %.0f is the "
                        "least that fails.",
                        lab.arguments[size].name.c_str(), *std::prev(larger), *wrong.begin()));
    }
    if (suspects.empty()) return std::nullopt;
    return std::string("it depends on a size") + (suspects.size() > 1 ? ", one of these. " : ". ") +
           app::join(suspects, " ") + " Check that all the data is used when there is more of it.";
}

}  // namespace

void addSeenCauses(Marks& marks, const Lab& lab, const Exam& exam, const Answer& answer,
                   const std::vector<std::optional<Run>>& runs) {
    bool failsWithNoEarlyReturn = false;
    for (size_t i = 0; i < runs.size(); ++i) {
        const std::optional<Finding>& finding = marks.cases[i].finding;
        if (runs[i] && finding && finding->wrongCell && !runs[i]->report.clues.earlyReturn)
            failsWithNoEarlyReturn = true;
    }
    for (size_t i = 0; i < runs.size(); ++i) {
        std::optional<Finding>& finding = marks.cases[i].finding;
        const std::optional<Run>& run = runs[i];
        if (!run || !finding) continue;
        if (const std::optional<Finding> freed = freedArray(lab, *run, finding->diagnosis)) {
            finding = freed;
            finding->isReasonSeen = true;
        }
        const std::optional<Cell> cell = finding->wrongCell;
        if (!cell) continue;
        std::optional<std::string> cause = commaForDim3(lab, answer, marks.warnings);
        if (!cause && finding->isReasonSeen) continue;
        if (!cause) cause = overwrite(lab, *run, exam.expected(i), *cell);
        const bool isUnwritten =
            finding->diagnosis == "tail-missing" || finding->diagnosis == "cells-skipped";
        if (!cause && isUnwritten) cause = ignoredBlockIndex(answer, *run);
        // These patterns name their own cause, whoever has returned.
        const std::set<std::string> explained{"not-zeroed", "bytes-not-elements", "rounded",
                                              "scaled"};
        if (!cause && !failsWithNoEarlyReturn && explained.count(finding->diagnosis) == 0)
            cause = earlyReturn(lab, answer, *run);
        if (!cause && finding->reason.empty())
            cause = onlyLargeSizes(marks, lab, exam, lab.cases[i]);
        if (!cause) continue;
        finding->reason = *cause;
        finding->isReasonSeen = true;
    }
}

}  // namespace primer::lab
