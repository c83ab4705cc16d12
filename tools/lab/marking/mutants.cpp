#include <algorithm>
#include <optional>

#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/soundness.hpp"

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

}  // namespace

std::vector<Mutant> mutantsOf(const Answer& solution) {
    std::vector<Mutant> mutants;
    addMutants(solution, std::nullopt, mutants);
    for (const auto& file : solution.otherFiles) addMutants(solution, file.first, mutants);
    return mutants;
}

}  // namespace primer::lab
