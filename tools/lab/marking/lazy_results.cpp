#include <algorithm>
#include <functional>

#include "lab/content/ranges.hpp"
#include "lab/marking/soundness.hpp"

namespace primer::lab {
namespace {

using Elements = std::vector<double>;

// A result that is not as long as the right one is not tried.
using LazyWay = std::function<Elements(const Problem&)>;

bool differsOnlyByRounding(const Elements& got, const Elements& expected) {
    return std::equal(got.begin(), got.end(), expected.begin(),
                      [](double a, double b) { return Tolerance{0, 1e-6}.allows(a, b); });
}

// Nothing if it fits no case.
std::optional<LazyResult> attempt(const Lab& lab, const Exam& exam, size_t result,
                                  const std::string& name, const LazyWay& way) {
    LazyResult lazy{name, {}, ""};
    const bool hasCustomCheck = lab.arguments[result].hasCustomCheck;
    size_t tried = 0;
    size_t casesWithData = 0;
    for (size_t i = 0; i < lab.cases.size(); ++i) {
        const Elements& expected = exam.expected(i)[result];
        if (expected.empty() || !lab.stages[lab.cases[i].stage].marks(result)) continue;
        ++casesWithData;
        Values outputs = exam.expected(i);
        outputs[result] = way(exam.problem(i));
        if (outputs[result].size() != expected.size()) continue;
        ++tried;
        if (exam.judgeValues(i, outputs)) continue;
        lazy.passes.push_back(lab.cases[i].name);
        // In a tiny case it may simply be the right answer.
        if (!hasCustomCheck && !differsOnlyByRounding(outputs[result], expected))
            lazy.flaw =
                "the tolerance lets wrong values pass. For values far below 1, use "
                "\"relative_tolerance\" in place of \"tolerance\"";
    }
    if (tried == 0) return std::nullopt;
    const bool isOnlyResult = countIf(lab.arguments, &Argument::isResult) == 1;
    if (lazy.flaw.empty() && (isOnlyResult || hasCustomCheck) &&
        lazy.passes.size() == casesWithData)
        lazy.flaw = "some case must refuse it";
    return lazy;
}

}  // namespace

std::vector<LazyResult> tryLazyResults(const Lab& lab, const Exam& exam) {
    std::vector<LazyResult> results;
    for (size_t result = 0; result < lab.arguments.size(); ++result) {
        if (!lab.arguments[result].isResult()) continue;
        const auto add = [&](const std::string& name, const LazyWay& way) {
            if (const auto lazy = attempt(lab, exam, result, name, way)) results.push_back(*lazy);
        };
        const std::string array = "`" + lab.arguments[result].name + "`";
        add("zeros in " + array,
            [&](const Problem& problem) { return Elements(problem.inputs[result].size()); });
        add(array + " untouched", [&](const Problem& problem) { return problem.inputs[result]; });
        for (size_t input = 0; input < lab.arguments.size(); ++input) {
            if (input == result || !lab.arguments[input].isInput()) continue;
            add("a copy of `" + lab.arguments[input].name + "` in " + array,
                [&](const Problem& problem) { return problem.inputs[input]; });
        }
    }
    return results;
}

}  // namespace primer::lab
