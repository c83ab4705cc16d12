// Tells whether it was kernels that did the work.
#include <algorithm>
#include <regex>

#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/findings.hpp"

namespace primer::lab {
namespace {

// The host may keep some of the input to itself, to plan a launch or to finish a ragged end.
constexpr double kHostsShareOfInputs = 0.25;
constexpr size_t kTooFewToTell = 16;  // elements in each array

Finding workOnTheHost(const std::string& what) {
    return {kWorkOnTheHost, "The values are right, but the host worked them out. " + what,
            "the result is computed on the CPU, and the kernel only copies it or is not needed. "
            "That earns nothing. Move the computation into the kernel."};
}

// Otherwise the host may have sent these values for another reason, such as to clear a total.
bool takesWorkToKnow(const Lab& lab, const Problem& problem, size_t argument,
                     const std::vector<double>& result) {
    const auto& inputs = problem.inputs;
    const auto holdsIt = [&](const std::vector<double>& input) {
        return isAmong(result[0], input);
    };
    if (result.size() == 1)
        return !lab.arguments[argument].type->isWhole && result[0] != 0 && !anyOf(inputs, holdsIt);
    return std::adjacent_find(result.begin(), result.end(), std::not_equal_to<>()) !=
               result.end() &&
           !isAmong(result, inputs);
}

}  // namespace

std::optional<Finding> diagnoseLibraryWork(const Lab& lab, const RunReport& report) {
    static const std::regex kOnlyMovesData(
        "thrust::(device_vector|sequence|(uninitialized_)?(copy|fill)(_n)?)|cublas[SDCZ]copy.*");
    for (const std::string& call : report.clues.libraryCalls) {
        const std::string name = printableLine(call.substr(0, 80));
        if (lab.allowsLibraryCall(name) || std::regex_match(name, kOnlyMovesData)) continue;
        return Finding{"work-by-a-library",
                       "Host code calls " + name +
                           ", which this lab does not allow. Your own kernels must do that work."};
    }
    return std::nullopt;
}

std::optional<Finding> diagnoseIdleKernels(const Lab& lab, const Problem& problem,
                                           const RunReport& report) {
    bool hasInputs = false;
    for (const size_t i : lab.stages[problem.stage].parameters) {
        if (problem.inputs[i].empty()) return std::nullopt;
        hasInputs = hasInputs || lab.arguments[i].isInput();
    }
    const double touched = report.count(hasInputs ? "global_bytes_read" : "global_bytes_written") +
                           report.count("global_atomics");
    if (touched > 0) return std::nullopt;
    return Finding{
        "no-kernel",
        report.count("launches") == 0 ? "No kernel was launched."
                                      : "A kernel was launched, but it did not touch the data.",
        "the kernel or its launch is not written yet, a guard lets no thread through, or "
        "the work is done on the host, which earns nothing."};
}

std::optional<Finding> diagnoseHostWork(const Lab& lab, const Problem& problem,
                                        const Values& outputs, const RunReport& report) {
    if (lab.allowsHostWork) return std::nullopt;
    double inputs = 0;
    for (const size_t i : lab.stages[problem.stage].parameters) {
        if (problem.inputs[i].empty()) return std::nullopt;
        if (lab.arguments[i].isInput()) inputs += static_cast<double>(problem.inputs[i].size());
    }
    const double unread = static_cast<double>(report.clues.inputsLeftToHost);
    if (unread > kHostsShareOfInputs * inputs) {
        return workOnTheHost(app::format(
            "Of the %.0f input values, %.0f went to the host and were never read by a kernel.",
            inputs, unread));
    }
    for (const size_t i : report.clues.readyMadeResults) {
        if (lab.stages[problem.stage].marks(i) && takesWorkToKnow(lab, problem, i, outputs[i]))
            return workOnTheHost("It had the values of `" + lab.arguments[i].name +
                                 "` before it had seen anything that a kernel wrote.");
    }
    return std::nullopt;
}

std::optional<Finding> suspectHostWork(const Lab& lab, const Problem& problem,
                                       const RunReport& report) {
    for (const size_t i : lab.stages[problem.stage].parameters) {
        if (problem.inputs[i].empty() || problem.inputs[i].size() > kTooFewToTell)
            return std::nullopt;
    }
    if (report.clues.readyMadeResults.empty() && report.count("bytes_copied_to_host") == 0)
        return std::nullopt;
    return workOnTheHost("The larger cases show that, and the host handled the data here too.");
}

}  // namespace primer::lab
