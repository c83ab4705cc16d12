#include "rewriter/rewriter.hpp"

#include <cstdint>
#include <optional>
#include <set>

#include "rewriter/declarations.hpp"
#include "rewriter/launches.hpp"
#include "rewriter/unsupported.hpp"
#include "rewriter/variables.hpp"

namespace primer::emulator {
namespace {

bool isDeviceKeyword(std::string_view token) {
    return token == "__global__" || token == "__device__" || token == "__shared__" ||
           token == "__constant__" || token == "__managed__";
}

class Rewriter {
public:
    Rewriter(std::string_view source, bool inlineDeviceFunctions)
        : tokens_(source), inlineDeviceFunctions_(inlineDeviceFunctions) {}

    Rewritten run() {
        for (size_t at = 0; at < tokens_.size(); ++at) {
            if (function_ && at > function_->last) function_.reset();
            refuseUnsupported(tokens_, at, function_ && !function_->has(tokens_, "__host__"));
            if (startsLaunch(tokens_, at)) rewriteLaunch(tokens_, at);
            if (!tokens_.isName(at)) continue;
            visitKeyword(at);
            if (function_) visitNameInDeviceCode(*function_, at);
        }
        return {tokens_.render(), usesVolatile_, tokens_.userFiles()};
    }

private:
    void visitKeyword(size_t at) {
        const std::string_view word = tokens_[at];
        if (isDeviceKeyword(word) || word == "__host__" || word == "__grid_constant__")
            tokens_.erase(at, at);
        if (word == "__launch_bounds__" && tokens_[at + 1] == "(")
            tokens_.erase(at, tokens_.partner(at + 1));
        if (word == "__noinline__" && tokens_[at - 1] != "(" && tokens_[at - 1] != ",")
            tokens_.erase(at, at);
        if (word == "volatile" && !tokens_.isInSystemHeader(at)) noteVolatileName(at);

        const bool isStaticLocal = word == "static" && function_ &&
                                   at > function_->body.value_or(SIZE_MAX) &&
                                   !function_->has(tokens_, "__host__");
        if ((!isDeviceKeyword(word) && !isStaticLocal) || at < handledUntil_) return;
        const Declaration declaration = declarationAround(tokens_, at);
        handledUntil_ = declaration.specifiers.empty() ? at : declaration.specifiers.back() + 1;
        if (declaration.isFunction()) {
            beginFunction(declaration, at);
        } else if (declaration.has(tokens_, "__shared__")) {
            // Names from an inner scope may be gone by the next declaration, so they count alone.
            std::string alone;
            const bool atTop = function_ && isAtTopOf(*function_, declaration.first);
            rewriteSharedVariables(tokens_, declaration, atTop ? sharedBytes_ : alone);
        } else {
            rewriteDeviceVariables(tokens_, declaration);
        }
    }

    bool isAtTopOf(const Declaration& function, size_t statement) const {
        size_t at = function.body.value_or(statement) + 1;
        while (at < statement) at = tokens_.skip(at);
        return at == statement;
    }

    void beginFunction(const Declaration& function, size_t keyword) {
        if (function_) return;  // a lambda inside device code is part of it
        if (!function.body) {
            declaredAhead_.insert(tokens_[function.names.front()]);
            return;
        }
        function_ = function;
        sharedBytes_.clear();
        if (function.has(tokens_, "__global__")) {
            wrapKernel(function, *function.body, function.parameters.value_or(0));
        } else if (inlineDeviceFunctions_ && !function.isLambda &&
                   !mayRecurse(function, *function.body)) {
            tokens_.replace(keyword, "__attribute__((always_inline))");
        }
    }

    bool mayRecurse(const Declaration& function, size_t body) const {
        const std::string_view name = tokens_[function.names.front()];
        for (size_t at = body; at < function.last; ++at) {
            if (tokens_[at] == name) return true;
        }
        return declaredAhead_.count(name) > 0;
    }

    void wrapKernel(const Declaration& kernel, size_t body, size_t parameters) {
        std::string bounds = "()";
        for (const size_t at : kernel.specifiers) {
            if (tokens_[at] == "__launch_bounds__")
                bounds = tokens_.text(at + 1, tokens_.partner(at + 1));
        }
        std::string captures = "=";
        for (const size_t name : referenceParameters(tokens_, parameters)) {
            captures += ", &" + std::string(tokens_[name]);
        }
        tokens_.insertAfter(
            body, " ::primer::emulator::runKernel(__func__, ::primer::emulator::launchBounds" +
                      bounds + ", [" + captures + "]() mutable -> void {");
        tokens_.insertBefore(kernel.last, "::primer::emulator::reachedEnd = true; }); ");
    }

    void visitNameInDeviceCode(const Declaration& function, size_t at) {
        const std::string_view name = tokens_[at];
        if (volatileNames_.count(name) > 0 || name == "volatile") usesVolatile_ = true;

        const bool namesFunction =
            name == "__func__" || name == "__FUNCTION__" || name == "__PRETTY_FUNCTION__";
        if (namesFunction && function.has(tokens_, "__global__")) {
            tokens_.replace(at, '"' + std::string(tokens_[function.names.front()]) + '"');
        }
        if (name == "printf" || name == "malloc" || name == "free")
            useDeviceVersion(function, at, name);
        if (name == "__assert_fail") useDeviceVersion(function, at, "assertFailed");
    }

    void useDeviceVersion(const Declaration& function, size_t at, std::string_view name) {
        const std::string_view before = tokens_[at - 1];
        if (at < function.body || tokens_[at + 1] != "(" || before == "." || before == "->") return;
        if (before == "::") {
            const bool inStd = tokens_[at - 2] == "std";
            const bool hasScope =
                tokens_.isName(at - 2) && tokens_[at - 2] != "else" && tokens_[at - 2] != "return";
            if (hasScope && !inStd) return;
            tokens_.erase(inStd ? at - 2 : at - 1, at - 1);
        }
        tokens_.replace(at, "::primer::emulator::device::" + std::string(name));
    }

    // A variable, member or typedef may be declared volatile far from the kernel that uses it.
    void noteVolatileName(size_t at) {
        while (tokens_.isName(at + 1) || tokens_[at + 1] == "*" || tokens_[at + 1] == "::") ++at;
        volatileNames_.insert(tokens_[at]);
    }

    Tokens tokens_;
    bool inlineDeviceFunctions_;
    std::optional<Declaration> function_;  // the device function being read
    std::string sharedBytes_;
    size_t handledUntil_ = 0;  // one declaration may hold several keywords
    std::set<std::string_view> declaredAhead_;
    std::set<std::string_view> volatileNames_;
    bool usesVolatile_ = false;
};

}  // namespace

Rewritten rewrite(std::string_view preprocessed, bool inlineDeviceFunctions) {
    return Rewriter(preprocessed, inlineDeviceFunctions).run();
}

}  // namespace primer::emulator
