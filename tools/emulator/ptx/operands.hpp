// Gives each of a statement's operands the type that its row of the table says.
#pragma once

#include <vector>

#include "ptx/module.hpp"

namespace primer::emulator::ptx {

struct TypedArgument {
    Argument argument;
    Type type;
    bool isDestination;
};

// The register that add.cc writes and addc reads. It counts as a source for both, so it is last.
constexpr std::string_view kCarry = "carry";

// Lists are taken apart. Throws an Error if the statement does not fit the form.
std::vector<TypedArgument> typedArguments(const Statement& statement, const Form& form);

}  // namespace primer::emulator::ptx
