#include "lab/marking/soundness.hpp"

#include <algorithm>
#include <functional>
#include <optional>

#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

using Token = std::vector<std::string_view>::const_iterator;

// The last token before the comma or the closing bracket that ends an argument.
Token endOfArgument(Token token, Token end) {
    for (int depth = 0; token != end; ++token) {
        if (depth == 0 && (*token == "," || *token == ")")) break;
        if (*token == "(" || *token == "{") ++depth;
        if (*token == ")" || *token == "}") --depth;
    }
    return token - 1;
}

// Without `file`, it changes the main one.
void addMutants(const Answer& solution, const std::optional<std::string>& file,
                std::vector<Mutant>& mutants) {
    const std::string& source = file ? solution.otherFiles.at(*file) : solution.source;
    const std::vector<std::string_view> tokens = tokensOf(source);
    const auto offsetOf = [&](Token token) { return &token->front() - source.data(); };
    const auto textOf = [&](Token first, Token last) {
        return source.substr(offsetOf(first), offsetOf(last) - offsetOf(first) + last->size());
    };
    const auto add = [&](const std::string& change, Token first, Token last,
                         const std::string& by) {
        const auto line = 1 + std::count(source.begin(), source.begin() + offsetOf(first), '\n');
        Mutant mutant{file.value_or("solution.cu") + ":" + std::to_string(line) + ": " + change,
                      solution};
        (file ? mutant.answer.otherFiles[*file] : mutant.answer.source)
            .replace(offsetOf(first), textOf(first, last).size(), by);
        mutants.push_back(mutant);
    };

    for (auto at = tokens.begin(); tokens.end() - at > 3; ++at) {
        if (*at == "blockIdx" && at[1] == ".") {
            add("blockIdx." + std::string(at[2]) + " as 0", at, at + 2, "0U");
        } else if ((*at == "__syncthreads" || *at == "__syncwarp") && at[1] == "(") {
            add("no " + std::string(*at), at, at, at[2] == ")" ? "void" : "(void)");
        } else if (textOf(at, at + 2) == "<<<") {
            const auto last = std::max(at + 3, endOfArgument(at + 3, tokens.end()));
            const std::string grid = "dim3(" + textOf(at + 3, last) + ")";
            if (grid != "dim3(1)") add("a grid of one block", at + 3, last, "1");
            if (app::contains(source, "blockIdx.y"))
                add("the grid's x and y swapped", at + 3, last,
                    "dim3(" + grid + ".y, " + grid + ".x, " + grid + ".z)");
        }
    }
}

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

std::vector<Mutant> mutantsOf(const Answer& solution) {
    std::vector<Mutant> mutants;
    addMutants(solution, std::nullopt, mutants);
    for (const auto& file : solution.otherFiles) addMutants(solution, file.first, mutants);
    return mutants;
}

}  // namespace primer::lab
