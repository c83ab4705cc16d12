#include "driver/refusals.hpp"

#include <algorithm>
#include <set>

#include "driver/allowances.hpp"

namespace primer::emulator {
namespace {

using Kind = Refusal::Kind;

// A library's function is refused only if it is listed, because clang takes many for host
// functions that CUDA offers on the device too.
bool isHostOnlyLibraryName(const std::string& name) {
    static const std::set<std::string> kWithOrWithoutStd{
        "abort", "cerr", "cin",   "cout",    "exit",  "fopen", "fprintf",
        "puts",  "rand", "scanf", "sprintf", "srand", "time"};
    static const std::set<std::string> kWithStd{"max", "min", "numeric_limits", "sort", "swap"};
    if (name.rfind("std::", 0) != 0) return kWithOrWithoutStd.count(name) > 0;
    return kWithOrWithoutStd.count(name.substr(5)) > 0 || kWithStd.count(name.substr(5)) > 0;
}

bool isInVectorHeader(const Place& place) {
    return place.file.find("/bits/stl_vector.h") != std::string::npos;
}

// The name with its scopes, from whichever part of it `at` is. Template arguments end it.
std::string qualifiedNameAt(const OwnCode& code, size_t at) {
    while (at >= 2 && code[at - 1] == "::") {
        at -= 2;
        if (code[at] == ">") at = code.openAt(at, "<", ">").value_or(1) - 1;
    }
    std::string name(code[at]);
    for (; code[at + 1] == "::"; at += 2) name += "::" + std::string(code[at + 2]);
    return name;
}

// clang has then misread a declaration that nvcc may accept, so nothing after it can be trusted.
bool misreadsDeclaration(const ClangError& error) {
    return error.says("cannot overload") || error.says("does not match any declaration") ||
           error.says("no function template matches");
}

// The declarations that a use on the wrong side may refer to. Empty for any other error.
std::vector<Place> wrongSideTargets(const ClangError& error, const std::string& otherSide) {
    std::vector<Place> targets;
    const bool isReference = error.says(("reference to " + otherSide).c_str());
    for (const ClangMessage& note : error.notes) {
        if (isReference ? note.says("declared here") || note.says("const variable cannot be")
                        : note.says(("not viable: call to " + otherSide).c_str()) &&
                              !note.says("implicit") && !note.says("inherited"))
            targets.push_back(note.place);
    }
    return targets;
}

class Judge {
public:
    Judge(const OwnCode& code, bool relaxedConstexpr)
        : code_(code), relaxedConstexpr_(relaxedConstexpr) {}

    std::optional<Refusal> judge(const ClangError& error) const {
        const std::optional<size_t> at = code_.find(error.place);
        if (!at || mayBeDiscarded(code_, *at)) return std::nullopt;
        const Side side = sideAt(code_, *at);
        if (side == Side::Unsure) return std::nullopt;

        std::optional<Refusal> refusal = judgeLaunch(error, *at);
        if (!refusal)
            refusal = side == Side::Host ? judgeHost(error, *at) : judgeDevice(error, *at);
        if (refusal) refusal->inDeviceCode = side == Side::Device;
        return refusal;
    }

private:
    std::optional<Refusal> judgeLaunch(const ClangError& error, size_t at) const {
        const size_t quote = error.text.find('\'') + 1;
        const std::string name =
            error.text.substr(quote, error.text.find_first_of("'<", quote) - quote);
        const bool isKernel = isEverDeclared(code_, name, "__global__");
        const bool isCalled =
            error.says("call to global function") ||
            (code_[at + 1] == "(" && !wrongSideTargets(error, "__global__ function").empty());
        if (isKernel && isCalled && !error.says("reference to"))
            return Refusal{Kind::KernelCalled, name, error.place};
        if (!isKernel && error.says("kernel call to non-global function"))
            return Refusal{Kind::NonKernelLaunched, name, error.place};
        return std::nullopt;
    }

    std::optional<Refusal> judgeHost(const ClangError& error, size_t at) const {
        if (error.says("in __host__ __device__ function")) return std::nullopt;
        std::optional<Refusal> refusal = judgeCall(error, at, "__device__ function");
        if (!refusal || isEverDeclared(code_, refusal->name, "__host__")) return std::nullopt;
        const bool isLaunch = code_[at + 1] == "<" && code_[at + 2] == "<";
        refusal->kind = isLaunch ? Kind::NonKernelLaunched : Kind::DeviceFunctionOnHost;
        return refusal;
    }

    std::optional<Refusal> judgeDevice(const ClangError& error, size_t at) const {
        const std::vector<Place> targets = wrongSideTargets(error, "__host__");
        if (targets.empty()) return std::nullopt;
        const auto isOwn = [&](const Place& place) { return code_.find(place).has_value(); };
        if (std::none_of(targets.begin(), targets.end(), isOwn)) {
            if (std::all_of(targets.begin(), targets.end(), isInVectorHeader))
                return Refusal{Kind::HostLibraryOnDevice, "std::vector", error.place};
            const std::string name = qualifiedNameAt(code_, at);
            if (!isHostOnlyLibraryName(name)) return std::nullopt;
            return Refusal{Kind::HostLibraryOnDevice, name, error.place};
        }
        if (error.says("__host__ variable")) return judgeVariable(error, at, targets.front());
        // No constructor runs for these variables.
        if (code_.has(code_.statementAt(at), {"__shared__", "static"})) return std::nullopt;
        std::optional<Refusal> refusal = judgeCall(error, at, "__host__ function");
        if (refusal && isEverDeclared(code_, refusal->name, "__device__")) return std::nullopt;
        return refusal;
    }

    std::optional<Refusal> judgeVariable(const ClangError& error, size_t at,
                                         const Place& target) const {
        const std::optional<size_t> declared = code_.find(target);
        if (!declared || mayBeOnlyNamed(code_, at)) return std::nullopt;
        // clang overlooks an attribute after a struct's braces, and a variable template's const.
        if (code_.has(code_.statementAt(*declared),
                      {"__device__", "__constant__", "__shared__", "template"}))
            return std::nullopt;
        return Refusal{Kind::HostVariableOnDevice, qualifiedNameAt(code_, at), error.place, target};
    }

    // A call of one of the program's own functions, all of whose overloads are on the other side.
    std::optional<Refusal> judgeCall(const ClangError& error, size_t at,
                                     const std::string& otherSide) const {
        // Host code may take a device function's address.
        if (error.says("reference to") && code_[at + 1] != "(") return std::nullopt;
        std::optional<Refusal> refusal;
        for (const Place& target : wrongSideTargets(error, otherSide)) {
            const std::optional<size_t> declared = code_.find(target);
            if (!declared) return std::nullopt;
            const Span declaration = code_.statementAt(*declared);
            const bool isConstexpr = code_.has(declaration, {"constexpr"});
            if ((isConstexpr && relaxedConstexpr_) ||
                code_.has(declaration, {"default", "consteval"}))
                return std::nullopt;
            refusal = {isConstexpr ? Kind::ConstexprFunctionOnDevice : Kind::HostFunctionOnDevice,
                       nameAt(code_, *declared), error.place, target};
        }
        return refusal;
    }

    const OwnCode& code_;
    bool relaxedConstexpr_;
};

}  // namespace

std::vector<Refusal> findRefusals(const OwnCode& code, const std::vector<ClangError>& errors,
                                  bool relaxedConstexpr) {
    std::vector<Refusal> refusals;
    std::set<std::string> seen;  // a template has the same mistake once for each of its types
    for (const ClangError& error : errors) {
        if (misreadsDeclaration(error) && code.find(error.place)) return {};
        const std::optional<Refusal> refusal = Judge(code, relaxedConstexpr).judge(error);
        if (refusal && seen.insert(refusal->place.text() + refusal->name).second)
            refusals.push_back(*refusal);
    }
    return refusals;
}

}  // namespace primer::emulator
