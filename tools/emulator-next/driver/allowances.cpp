#include "driver/allowances.hpp"

namespace primer::emulator {
namespace {

// A namespace's or a class's head has no parameters, so this is the outermost head that has.
std::optional<Span> functionAround(const OwnCode& code, size_t at) {
    std::optional<Span> function;
    for (const Span head : code.headsAround(at)) {
        if (code.has(head, {"("}) && !code.has(head, {"class", "struct"})) function = head;
        if (code.has(head, {"("}) && code[head.end - 1] == ")") function = head;
    }
    return function;
}

// Whether it is one of the function's parameters, or comes from the thread's index.
bool variesAtRunTime(const OwnCode& code, Span function, size_t at) {
    if (code.isOneOf(at, {"threadIdx", "blockIdx"})) return true;
    size_t first = function.first;
    while (code[first] != code[at]) ++first;
    if (first < function.end)
        return code.isOneOf(first + 1, {",", ")"}) && code.openAt(first, "(", ")");
    return code[first + 1] == "=" && code.has(code.statementAt(first), {"threadIdx", "blockIdx"});
}

// The first name or number in the condition that ends at `end`.
size_t startOfCondition(const OwnCode& code, size_t end) {
    size_t at = end;
    while (at > 0 && !code.isOneOf(at - 1, {"(", "=", ",", ";", "{", "}", "return"}))
        at = code[at - 1] == ")" ? code.openAt(at - 1, "(", ")").value_or(0) : at - 1;
    while (code.isOneOf(at, {"(", "!", "*"})) ++at;
    return at;
}

}  // namespace

Side sideAt(const OwnCode& code, size_t at) {
    for (const Span head : code.headsAround(at)) {
        if (code.has(head, {"__device__", "__global__"}))
            return code.has(head, {"__host__"}) ? Side::Unsure : Side::Device;
    }
    const std::optional<Span> function = functionAround(code, at);
    if (!function) return Side::Unsure;

    // Another declaration of this function may have the attribute.
    for (size_t name = function->first; name < function->end; ++name) {
        if (code[name + 1] != "(" && code[name + 1] != "<" && code[name] != "operator") continue;
        if (isEverDeclared(code, nameAt(code, name), "__device__") ||
            isEverDeclared(code, nameAt(code, name), "__global__"))
            return Side::Unsure;
    }
    return Side::Host;
}

std::string nameAt(const OwnCode& code, size_t at) {
    std::string name(code[at]);
    if (name != "operator") return name;
    do {
        name += code[++at];
    } while (at < code.size() && code[at + 1] != "(");
    return name;
}

bool isEverDeclared(const OwnCode& code, const std::string& name, std::string_view attribute) {
    for (size_t at = 0; at < code.size(); ++at) {
        const bool namesFunction = code[at + 1] == "(" || code[at] == "operator";
        if (namesFunction && nameAt(code, at) == name &&
            code.has(code.statementAt(at), {attribute}))
            return true;
    }
    return false;
}

bool mayBeDiscarded(const OwnCode& code, size_t at) {
    for (auto open = code.openAt(at, "(", ")"); open; open = code.openAt(*open, "(", ")")) {
        if (code.isOneOf(*open - 1, {"decltype", "noexcept", "requires", "sizeof", "typeid",
                                     "typeof", "__typeof__", "__alignof__"}))
            return true;
    }
    const std::optional<Span> function = functionAround(code, at);
    if (!function) return true;
    for (size_t before = function->end; before < at; ++before) {
        if (code[before] == "requires") return true;
        if (code[before] == "if" && code[before + 1] == "constexpr") return true;
    }
    for (size_t before = code.statementAt(at).first; before < at; ++before) {
        if (code[before] == "sizeof" && code[before + 1] != "(") return true;
        if (code.isOneOf(before, {"?", "&&", "||"}) &&
            !variesAtRunTime(code, *function, startOfCondition(code, before)))
            return true;
    }
    return false;
}

bool mayBeOnlyNamed(const OwnCode& code, size_t at) {
    const Span statement = code.statementAt(at);
    if (statement.end == statement.first + 1 || code.has({statement.first, at}, {"void"}))
        return true;
    if (code[at + 1] != ".") return false;
    for (size_t other = 0; other < at; ++other) {
        if (code[other] != code[at + 2]) continue;
        const std::vector<Span> heads = code.headsAround(other);
        if (code.has(code.statementAt(other), {"static"}) ||
            (!heads.empty() && code.has(heads.front(), {"enum"})))
            return true;
    }
    return false;
}

}  // namespace primer::emulator
