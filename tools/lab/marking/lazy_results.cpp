#include <algorithm>

#include "lab/content/ranges.hpp"
#include "lab/marking/soundness.hpp"

namespace primer::lab {
namespace {

using Elements = std::vector<double>;

bool differsOnlyByRounding(const Elements& got, const Elements& expected) {
    return std::equal(got.begin(), got.end(), expected.begin(),
                      [](double a, double b) { return Tolerance{0, 1e-6}.allows(a, b); });
}

// Gives the result what the argument `source` held before the call, or else zeros. Adds nothing if
// that is never as long as the result.
void attempt(const Lab& lab, const Exam& exam, size_t result, std::optional<size_t> source,
             const std::string& name, std::vector<LazyResult>& results) {
    LazyResult lazy{name, {}, ""};
    const bool hasCustomCheck = lab.arguments[result].hasCustomCheck;
    size_t tried = 0;
    size_t casesWithData = 0;
    for (size_t i = 0; i < lab.cases.size(); ++i) {
        const Elements& expected = exam.expected(i)[result];
        if (expected.empty() || !lab.stages[lab.cases[i].stage].marks(result)) continue;
        ++casesWithData;
        Values outputs = exam.expected(i);
        outputs[result] = source ? exam.problem(i).inputs[*source] : Elements(expected.size());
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
    const bool isOnlyResult = countIf(lab.arguments, &Argument::isResult) == 1;
    if (lazy.flaw.empty() && (isOnlyResult || hasCustomCheck) &&
        lazy.passes.size() == casesWithData)
        lazy.flaw = "some case must refuse it";
    if (tried > 0) results.push_back(lazy);
}

}  // namespace

std::vector<LazyResult> tryLazyResults(const Lab& lab, const Exam& exam) {
    std::vector<LazyResult> results;
    for (size_t result = 0; result < lab.arguments.size(); ++result) {
        if (!lab.arguments[result].isResult()) continue;
        const std::string array = "`" + lab.arguments[result].name + "`";
        attempt(lab, exam, result, std::nullopt, "zeros in " + array, results);
        attempt(lab, exam, result, result, array + " untouched", results);
        for (size_t input = 0; input < lab.arguments.size(); ++input) {
            if (input == result || !lab.arguments[input].isInput()) continue;
            attempt(lab, exam, result, input,
                    "a copy of `" + lab.arguments[input].name + "` in " + array, results);
        }
    }
    return results;
}

}  // namespace primer::lab
