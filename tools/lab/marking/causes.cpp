#include "lab/marking/causes.hpp"

#include <array>
#include <cstring>
#include <regex>

#include "app/text.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

// With no // comments. A very long line is blanked, because std::regex may overflow the stack.
std::vector<std::string> codeLinesOf(const std::string& source) {
    constexpr size_t kLongestLine = 400;
    std::vector<std::string> lines = linesOf(source);
    for (std::string& line : lines)
        line = line.size() > kLongestLine ? "" : line.substr(0, line.find("//"));
    return lines;
}

class Causes {
public:
    Causes(const Lab& lab, const std::string& source, const Run& run, const Values& expected)
        : lab_(lab),
          lines_(codeLinesOf(source)),
          run_(run),
          clues_(run.activity.clues()),
          expected_(expected) {}

    // The checker would blame the harness, which is the first to use the array again.
    std::optional<Finding> freedArray(const std::string& diagnosis) const {
        const std::optional<Clues::FreedArray>& freed = clues_.freedArray;
        if (!freed || freed->argument >= lab_.arguments.size()) return std::nullopt;
        const std::string array = "`" + lab_.arguments[freed->argument].name + "`";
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

    // `dim3 block = (16, 16)` and `<<<(x, y), ...>>>` both compile.
    std::optional<std::string> commaForDim3() const {
        static const std::regex kComma(
            R"((dim3\s+\w+\s*=|<<<|<<<[^>]*,)\s*\(([^(),]|\([^()]*\))*,)");
        for (size_t i = 0; i < lines_.size(); ++i) {
            if (!std::regex_search(lines_[i], kComma)) continue;
            return app::format(
                "line %zu has (x, y) where it needs dim3(x, y). In plain brackets the comma is an "
                "operator that drops x, so the shape is y x 1.",
                i + 1);
        }
        return std::nullopt;
    }

    std::optional<std::string> flatBlocks(const Cell& cell) const {
        const std::optional<Launch>& launch = run_.activity.largestLaunch();
        if (!launch || !run_.outputs || launch->grid[1] < 2 || launch->block[1] != 1 ||
            cell.row != launch->grid[1] || cell.column != 0)
            return std::nullopt;
        return "each block is " + std::to_string(launch->block[0]) +
               " x 1 threads, so the grid reaches only " + std::to_string(cell.row) +
               " rows. Give the block two sides, with dim3(x, y).";
    }

    std::optional<std::string> overwrite(const Cell& cell) const {
        if (!clues_.overwrite || !run_.outputs) return std::nullopt;
        const Clues::Overwrite& clue = *clues_.overwrite;
        const Argument& argument = lab_.arguments[cell.argument];
        std::array<char, sizeof(clue.bits)> bytes{};
        std::memcpy(bytes.data(), &clue.bits, bytes.size());
        const double lost = argument.type->load(bytes.data());
        if (!lab_.tolerance.allows(lost, expected_[cell.argument][cell.index])) return std::nullopt;
        const bool isOneLine = clue.stored.text() == clue.overwritten.text();
        return app::format(
            "%s stores the right value, %s, in %s[%zu]. Then %s overwrites it with %s. %s",
            clue.stored.text().c_str(), argument.type->text(lost).c_str(), argument.name.c_str(),
            cell.index, isOneLine ? "the same line" : clue.overwritten.text().c_str(),
            argument.type->text((*run_.outputs)[cell.argument][cell.index]).c_str(),
            isOneLine ? "That line runs once too often for this element."
                      : "If only one of the two stores should happen, an `else` is missing.");
    }

    std::optional<std::string> earlyReturn() const {
        if (!clues_.earlyReturn) return std::nullopt;
        const Clues::EarlyReturn& clue = *clues_.earlyReturn;
        return app::format(
            "%u of a block's %u threads return early%s, before the __syncthreads() at %s. So they "
            "never do their part of the work after it. Put an `if` around the work that they must "
            "skip, and let every thread go on to the barrier.",
            clue.absentThreads, clue.blockThreads, returnsBefore(clue.barrier).c_str(),
            clue.barrier.text().c_str());
    }

private:
    // " (see line 6 and line 8)", for the `return`s from the start of the kernel to the barrier.
    std::string returnsBefore(const Place& barrier) const {
        static const std::regex kReturn(R"(\breturn\s*;)");
        if (barrier.file != lab_.sourceName() || barrier.line > lines_.size()) return "";
        std::vector<std::string> found;
        for (size_t i = 0; i < barrier.line; ++i) {
            if (app::contains(lines_[i], "__global__")) found.clear();
            if (std::regex_search(lines_[i], kReturn))
                found.push_back(app::format("line %zu", i + 1));
        }
        return found.empty() ? "" : " (see " + app::join(found, " and ") + ")";
    }

    const Lab& lab_;
    std::vector<std::string> lines_;
    const Run& run_;
    const Clues& clues_;
    const Values& expected_;
};

}  // namespace

void addSeenCause(Finding& finding, const Lab& lab, const std::string& source, const Run& run,
                  const Values& expected) {
    const Causes causes(lab, source, run, expected);
    if (const std::optional<Finding> freed = causes.freedArray(finding.diagnosis)) {
        finding = *freed;
        finding.isReasonSeen = true;
        return;
    }
    if (finding.diagnosis == "compile-error") return;

    std::optional<std::string> cause = causes.commaForDim3();
    if (const std::optional<Cell> cell = finding.wrongCell) {
        if (!cause) cause = causes.overwrite(*cell);
        if (!cause) cause = causes.flatBlocks(*cell);
        // These patterns name their own cause, whoever has returned.
        const bool isExplained = finding.diagnosis == "not-zeroed" ||
                                 finding.diagnosis == "bytes-not-elements" ||
                                 finding.diagnosis == "rounded" || finding.diagnosis == "scaled";
        if (!cause && !isExplained) cause = causes.earlyReturn();
    }
    if (!cause) return;
    finding.reason = *cause;
    finding.isReasonSeen = true;
}

}  // namespace primer::lab
