#include "rewriter/rewriter.hpp"

#include <cstdint>
#include <optional>
#include <set>

#include "rewriter/declarations.hpp"
#include "rewriter/device_heap.hpp"
#include "rewriter/ignored_results.hpp"
#include "rewriter/inline_ptx.hpp"
#include "rewriter/kernels.hpp"
#include "rewriter/launches.hpp"
#include "rewriter/print_places.hpp"
#include "rewriter/thrust_algorithms.hpp"
#include "rewriter/unset_locals.hpp"
#include "rewriter/unsupported.hpp"
#include "rewriter/variables.hpp"
#include "rewriter/vector_casts.hpp"

namespace primer::emulator {
namespace {

bool isDeviceKeyword(std::string_view token) {
    return token == "__global__" || token == "__device__" || token == "__shared__" ||
           token == "__constant__" || token == "__managed__";
}

// The C++ library has variables called __any and __all.
bool asksWhichLanesAreActive(const Tokens& tokens, size_t at) {
    return tokens.isOneOf(at, {"__activemask", "coalesced_threads"}) ||
           (!tokens.isInSystemHeader(at) &&
            tokens.isOneOf(at, {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot",
                                "__any", "__all"}));
}

class Rewriter {
public:
    Rewriter(std::string_view source, RewriteOptions options)
        : tokens_(source), options_(options) {}

    Rewritten run() {
        for (size_t at = 0; at < tokens_.size(); ++at) {
            if (function_ && at > function_->last) function_.reset();
            refuseUnsupported(tokens_, at, function_ && !function_->has(tokens_, "__host__"));
            if (startsLaunch(tokens_, at)) variables_.useHostSidesIn(rewriteLaunch(tokens_, at));
            if (!tokens_.isName(at)) continue;
            visitKeyword(at);
            if (options_.watchVectorCasts) watchVectorCast(tokens_, at);
            if (function_) {
                visitNameInDeviceCode(*function_, at);
            } else {
                visitNameInHostCode(at);
            }
        }
        return {tokens_.render() + deviceHeap_.definitions(), usesVolatile_, usesActiveMask_};
    }

private:
    void visitKeyword(size_t at) {
        const std::string_view word = tokens_[at];
        if (isDeviceKeyword(word) || word == "__host__" || word == "__grid_constant__")
            tokens_.erase(at, at);
        if (tokens_.isOneOf(at, {"__launch_bounds__", "__maxnreg__"}) && tokens_[at + 1] == "(")
            tokens_.erase(at, tokens_.partner(at + 1));
        if (word == "__noinline__" && tokens_[at - 1] != "(" && tokens_[at - 1] != ",")
            tokens_.erase(at, at);
        if (isVolatileQualifier(at)) noteVolatileName(at);
        if (word == "new" || word == "delete") deviceHeap_.visit(at, function_.has_value());
        if (asksWhichLanesAreActive(tokens_, at) && !tokens_.isInEmulatorHeader(at))
            usesActiveMask_ = true;

        const bool isStaticLocal = word == "static" && function_ &&
                                   at > function_->body.value_or(SIZE_MAX) &&
                                   !function_->has(tokens_, "__host__");
        if ((!isDeviceKeyword(word) && !isStaticLocal) || at < handledUntil_) return;
        const Declaration declaration = declarationAround(tokens_, at);
        handledUntil_ = declaration.specifiers.empty() ? at : declaration.specifiers.back() + 1;
        if (declaration.isFunction()) {
            beginFunction(declaration, at);
        } else if (declaration.has(tokens_, "__shared__")) {
            sharedVariables_.rewrite(declaration, function_);
        } else {
            variables_.rewrite(declaration, function_.has_value());
        }
    }

    void beginFunction(const Declaration& function, size_t keyword) {
        if (function_) return;  // a lambda inside device code is part of it
        if (!function.body) {
            declaredAhead_.insert(tokens_[function.names.front()]);
            return;
        }
        function_ = function;
        sharedVariables_.beginFunction();
        if (function.has(tokens_, "__global__") && function.parameters) {
            wrapKernel(tokens_, function, options_.check);
        } else if (options_.inlineDeviceFunctions && !function.isLambda &&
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

    void visitNameInHostCode(size_t at) {
        const std::string_view name = tokens_[at];
        markThrustAlgorithm(tokens_, at);
        if (options_.check) ignoredResults_.visitLibraryName(at);
        if (name.substr(0, 4) != "cuda" || tokens_[at + 1] != "(") return;
        const bool takesPointers =
            (name.substr(0, 10) == "cudaMemcpy" || name.substr(0, 10) == "cudaMemset") &&
            name.find("Symbol") == std::string_view::npos;
        if (takesPointers) variables_.useHostSidesIn(at + 1);
        if (!options_.check) return;
        ignoredResults_.visitCall(at);
        const bool isDeclared =
            tokens_.isName(at - 1) && !tokens_.isOneOf(at - 1, {"return", "else", "do"});
        if (tokens_.isOneOf(at, {"cudaMemset", "cudaMemsetAsync"}) && !isDeclared &&
            !tokens_.isQualified(at) && !tokens_.isInEmulatorHeader(at))
            tokens_.replace(at, "::primer::emulator::" + std::string(name) + "Watched");
    }

    void visitNameInDeviceCode(const Declaration& function, size_t at) {
        const std::string_view name = tokens_[at];
        if (volatileNames_.count(name) > 0 || isVolatileQualifier(at)) usesVolatile_ = true;
        if (isAsm(at) && at > function.body)
            rewriteAsm(tokens_, at, function.has(tokens_, "__host__"));
        // A kernel's arguments are stored without it. Before a *, it is part of the signature.
        if (tokens_.isOneOf(at, {"__restrict", "__restrict__"}) && tokens_[at + 1] != "*")
            tokens_.erase(at, at);
        if (options_.check && at > function.body && !function.has(tokens_, "constexpr"))
            watchUnsetLocals(tokens_, at);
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
        if (name == "printf") addPrintPlace(tokens_, at, function.body.value_or(at));
    }

    bool isAsm(size_t at) const { return tokens_.isOneOf(at, {"asm", "__asm", "__asm__"}); }
    bool isVolatileQualifier(size_t at) const {
        return tokens_[at] == "volatile" && !isAsm(at - 1);
    }

    // A variable, member or typedef may be declared volatile far from the kernel that uses it.
    void noteVolatileName(size_t at) {
        if (tokens_.isInSystemHeader(at) || tokens_.isInEmulatorHeader(at)) return;
        while (tokens_.isName(at + 1) || tokens_[at + 1] == "*" || tokens_[at + 1] == "::") ++at;
        volatileNames_.insert(tokens_[at]);
    }

    Tokens tokens_;
    RewriteOptions options_;
    SharedVariables sharedVariables_{tokens_};
    DeviceVariables variables_{tokens_, options_.isRelocatable};
    DeviceHeapUse deviceHeap_{tokens_};
    IgnoredResults ignoredResults_{tokens_};
    std::optional<Declaration> function_;  // the device function being read
    size_t handledUntil_ = 0;              // one declaration may hold several keywords
    std::set<std::string_view> declaredAhead_;
    std::set<std::string_view> volatileNames_;
    bool usesVolatile_ = false;
    bool usesActiveMask_ = false;
};

}  // namespace

Rewritten rewrite(std::string_view preprocessed, RewriteOptions options) {
    return Rewriter(preprocessed, options).run();
}

}  // namespace primer::emulator
