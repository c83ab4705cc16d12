#include "lab/marking/lazy_results.hpp"

#include <algorithm>
#include <functional>

namespace primer::lab {
namespace {

using Elements = std::vector<double>;

// A result that is not as long as the right one is not tried.
using LazyWay = std::function<Elements(const Problem&)>;

bool differsOnlyByRounding(const Elements& got, const Elements& expected) {
    return std::equal(got.begin(), got.end(), expected.begin(),
                      [](double a, double b) { return Tolerance{0, 1e-6}.allows(a, b); });
}

class LazyTrials {
public:
    LazyTrials(const Lab& lab, const Exam& exam) : lab_(lab), exam_(exam) {}

    void tryOn(size_t result) {
        const std::string array = "`" + lab_.arguments[result].name + "`";
        attempt("zeros in " + array, result,
                [&](const Problem& problem) { return Elements(problem.inputs[result].size()); });
        attempt(array + " untouched", result,
                [&](const Problem& problem) { return problem.inputs[result]; });
        for (size_t input = 0; input < lab_.arguments.size(); ++input) {
            if (input == result || !lab_.arguments[input].isInput()) continue;
            attempt("a copy of `" + lab_.arguments[input].name + "` in " + array, result,
                    [&](const Problem& problem) { return problem.inputs[input]; });
        }
    }

    std::vector<LazyResult> results;

private:
    void attempt(const std::string& name, size_t result, const LazyWay& way) {
        LazyResult lazy{name, {}, ""};
        const bool hasCustomCheck = lab_.arguments[result].hasCustomCheck;
        size_t tried = 0;
        size_t casesWithData = 0;
        for (size_t i = 0; i < lab_.cases.size(); ++i) {
            const Elements& expected = exam_.expected(i)[result];
            if (expected.empty() || !lab_.stages[lab_.cases[i].stage].marks(result)) continue;
            ++casesWithData;
            Values outputs = exam_.expected(i);
            outputs[result] = way(exam_.problem(i));
            if (outputs[result].size() != expected.size()) continue;
            ++tried;
            if (exam_.judgeValues(i, outputs)) continue;
            lazy.passes.push_back(lab_.cases[i].name);
            // In a tiny case it may simply be the right answer.
            if (!hasCustomCheck && !differsOnlyByRounding(outputs[result], expected))
                lazy.flaw =
                    "the tolerance lets wrong values pass. For values far below 1, use "
                    "\"relative_tolerance\" in place of \"tolerance\"";
        }
        const auto resultArrays =
            std::count_if(lab_.arguments.begin(), lab_.arguments.end(),
                          [](const Argument& each) { return each.isResult(); });
        if (lazy.flaw.empty() && (resultArrays == 1 || hasCustomCheck) &&
            lazy.passes.size() == casesWithData)
            lazy.flaw = "some case must refuse it";
        if (tried > 0) results.push_back(lazy);
    }

    const Lab& lab_;
    const Exam& exam_;
};

}  // namespace

std::vector<LazyResult> tryLazyResults(const Lab& lab, const Exam& exam) {
    LazyTrials trials(lab, exam);
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        if (lab.arguments[i].isResult()) trials.tryOn(i);
    }
    return trials.results;
}

}  // namespace primer::lab
