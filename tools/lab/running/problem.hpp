// A case with its random numbers drawn, and the files that carry them to and from the harness.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "lab/content/lab.hpp"

namespace primer::lab {

class AuthorsProgram;

// For each argument in turn, its elements. A plain value is one element.
using Values = std::vector<std::vector<double>>;

struct Problem {
    std::string sizes;  // "rows = 3, columns = 5"
    std::vector<std::vector<size_t>> shapes;
    Values inputs;
    size_t stage = 0;
    uint64_t shuffleSeed = 0;  // for the order of blocks and warps

    double valueOf(const Amount& amount) const {
        return amount.argument ? inputs[*amount.argument].front() : amount.number;
    }
};

// The same on every machine. Throws UsageError if the lab asks for the impossible.
// `generator` is needed if the lab has one.
Problem drawProblem(const Lab& lab, size_t caseIndex, uint64_t seed,
                    const AuthorsProgram* generator = nullptr);

std::string encodeInputs(const Lab& lab, const Problem& problem);

// Only the results have elements. Nothing unless `bytes` are exactly what the harness writes for
// this problem. The bytes of the 64-bit integers that must be exact are added to `wideIntegers`.
std::optional<Values> decodeOutputs(const Lab& lab, const Problem& problem,
                                    const std::string& bytes, std::string* wideIntegers = nullptr);

}  // namespace primer::lab
