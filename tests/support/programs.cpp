#include "support/programs.hpp"

#include <utility>

#include "app/text.hpp"
#include "primer/backend.hpp"

namespace primer::test {

support::Command commandFor(Arguments arguments) {
    arguments.front() = PRIMER_BIN_DIR "/" + arguments.front();
    return {std::move(arguments)};
}

support::Outcome runProgram(const Arguments& arguments) {
    return support::run(commandFor(arguments));
}

app::Json runForJson(Arguments arguments) {
    arguments.emplace_back("--json");
    return app::Json::parse(runProgram(arguments).out);
}

std::string lastLine(const std::string& text) {
    const std::string body = app::trimmed(text);
    return body.substr(body.rfind('\n') + 1);
}

size_t countOf(const std::string& text, const std::string& part) {
    size_t count = 0;
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
        ++count;
    return count;
}

testing::AssertionResult has(const std::string& text, const std::string& part) {
    if (app::contains(text, part)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "no \"" << part << "\" in:\n" << text;
}

testing::AssertionResult endsWell(const support::Outcome& outcome) {
    if (outcome.succeeded() &&
        lastLine(outcome.out) == (kEmulated ? "Result = EMULATED" : "Result = PASS")) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "exit " << outcome.code << "\n"
                                       << outcome.out << outcome.err;
}

testing::AssertionResult refuses(const Arguments& arguments, int exitCode,
                                 const std::string& reason) {
    const support::Outcome outcome = runProgram(arguments);
    if (outcome.code == exitCode && app::contains(outcome.err, reason))
        return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << app::join(arguments, " ") << ": wanted exit " << exitCode << " and \"" << reason
           << "\", got exit " << outcome.code << " and:\n"
           << outcome.err;
}

}  // namespace primer::test
