// A mistake in the program, as data. The report layer prints it, and defines the functions here.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/running.hpp"
#include "model/text.hpp"

namespace primer::emulator {

// Tools rely on the id. It is the title with dashes, unless the title had to change.
struct FaultKind {
    std::string id;
    std::string title;

    FaultKind(std::string name) : id(name), title(std::move(name)) {
        for (char& letter : id) letter = letter == ' ' ? '-' : letter;
    }
    FaultKind(const char* name) : FaultKind(std::string(name)) {}
    FaultKind(std::string stableId, std::string name)
        : id(std::move(stableId)), title(std::move(name)) {}
};

struct Fault {
    enum class Severity { Error, Warning };

    FaultKind kind;
    // Innermost first. The first that is in the program's own source gives the fault its line.
    std::vector<Site> callers;
    std::vector<Text> details;
    Text fix;
    std::optional<Running> thread{};  // none for host code
    Severity severity = Severity::Error;
};

// `site`, then the callers of the code that is running now.
std::vector<Site> callersFrom(Site site);

// The first that is in the program's own source, and not in a library's template.
Site firstOwnOf(const std::vector<Site>& callers);

// An error ends the program, unless it was built with --keep-going.
void report(const Fault& fault);

// For a fault that the program cannot get past.
[[noreturn]] void reportAndEnd(const Fault& fault);

// Prints a fault that a GPU would turn into an error code. What follows is up to the program.
void explain(const Fault& fault);

bool hasReportedErrors();

// For a problem of the emulator's own, such as a bad setting.
[[noreturn]] void stop(const std::string& message);

}  // namespace primer::emulator
