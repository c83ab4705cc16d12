// Runs the built programs as a user would.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "app/json.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"

namespace primer::test {

using Arguments = std::vector<std::string>;

// The first argument names a program in bin/.
support::Command commandFor(Arguments arguments);
support::Outcome runProgram(const Arguments& arguments);

// Adds --json, and throws unless stdout is exactly one JSON value.
app::Json runForJson(Arguments arguments);

std::string lastLine(const std::string& text);
size_t countOf(const std::string& text, const std::string& part);

testing::AssertionResult has(const std::string& text, const std::string& part);
testing::AssertionResult endsWell(const support::Outcome& outcome);
testing::AssertionResult refuses(const Arguments& arguments, int exitCode,
                                 const std::string& reason);

}  // namespace primer::test
