// C++ does not say in which order a call's arguments are worked out. g++ on x86 starts with the
// last, and clang with the first. That shows where two of them draw random numbers.
#include <utility>

#include "driver/ir/passes.hpp"
#include "driver/ir/places.hpp"

namespace primer::emulator::ir {
namespace {

// A function that seeds a generator of its own gives the same numbers whenever it is called.
bool drawsFrom(const std::set<std::string>& generators, const Function& function) {
    bool draws = contains(function.name, "_engineI") && contains(function.name, "EclEv");  // ()
    for (const Instruction& each : function.body) {
        if (each.callee() == "@srand" ||
            (each.opcode == "alloca" && contains(each.type(), "_engine")))
            return false;
        draws = draws || generators.count(each.callee()) > 0;
    }
    return draws;
}

// Whether the innermost brackets round both places are round ones, with a comma between the two.
bool areTwoArguments(Place at, const Place& second, const Words& lines) {
    int depth = 0;
    bool hasComma = false;
    for (; at.file == second.file && at.line - 1 < lines.size(); ++at.line, at.column = 1) {
        const std::string text = lines[at.line - 1].substr(0, lines[at.line - 1].find("//"));
        for (; at.column - 1 < text.size(); ++at.column) {
            const bool isBetween =
                std::pair(at.line, at.column) < std::pair(second.line, second.column);
            const char letter = text[at.column - 1];
            if (letter == ';') return false;
            if (letter == ',' && depth == 0 && isBetween) hasComma = true;
            if (letter == '(' || letter == '{') ++depth;
            if ((letter != ')' && letter != '}') || --depth >= 0) continue;
            if (!isBetween) return hasComma && letter == ')';
            depth = 0;
            hasComma = false;
        }
    }
    return false;
}

}  // namespace

std::string warningsOfArgumentOrder(const Module& module) {
    std::set<std::string> generators{"@rand", "@rand_r", "@random", "@drand48", "@lrand48"};
    for (size_t known = 0; std::exchange(known, generators.size()) < generators.size();) {
        for (const Function& function : module.functions) {
            if (drawsFrom(generators, function)) generators.insert(function.name);
        }
    }
    Places places(module);
    std::string warnings;
    for (const Function& function : module.functions) {
        Place last;
        for (const Instruction& each : function.body) {
            if (generators.count(each.callee()) == 0 || !places.isOwn(function)) continue;
            const Place place = places.of(each.location);
            if (areTwoArguments(std::exchange(last, place), place, places.linesIn(place.file)) &&
                !contains(warnings, place.text() + ':'))
                warnings +=
                    place.text() +
                    ": warning: two arguments of one call draw random numbers\n"
                    "  Here the first draws first. With nvcc and g++ on x86, the last does.\n"
                    "  Usual fix: draw each number in a statement of its own.\n";
        }
    }
    return warnings;
}

}  // namespace primer::emulator::ir
