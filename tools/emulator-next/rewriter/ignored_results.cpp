#include "rewriter/ignored_results.hpp"

namespace primer::emulator {

void IgnoredResults::visitCall(size_t name) {
    const std::string_view function = tokens_[name];
    if (tokens_.isInEmulatorHeader(name)) {
        if (tokens_[name - 1] == "cudaError_t") apiFunctions_.insert(function);
        return;
    }
    if (apiFunctions_.count(function) == 0 || function == "cudaPeekAtLastError" ||
        !isWholeStatement(name))
        return;
    if (function == "cudaGetLastError") {
        tokens_.replace(name, "::primer::emulator::discardLastError");
    } else {
        tokens_.insertAfter(tokens_.partner(name + 1), ", ::primer::emulator::resultIgnored()");
    }
}

void IgnoredResults::visitLibraryName(size_t name) {
    const std::string_view library = tokens_[name].substr(0, 6);
    if ((library != "cublas" && library != "curand") || tokens_[name + 1] != "(") return;
    if (tokens_.isInEmulatorHeader(name)) {
        if (tokens_.isOneOf(name - 1, {"cublasStatus_t", "curandStatus_t"}))
            apiFunctions_.insert(tokens_[name]);
    } else if (apiFunctions_.count(tokens_[name]) > 0 && isWholeStatement(name)) {
        tokens_.insertAfter(tokens_.partner(name + 1),
                            ", ::primer::emulator::libraryResultIgnored()");
    }
}

// A cast to void says that the result is ignored on purpose. In ({ ... }), the last one is used.
bool IgnoredResults::isWholeStatement(size_t name) const {
    const bool followsCondition =
        tokens_[name - 1] == ")" &&
        tokens_.isOneOf(tokens_.partner(name - 1) - 1, {"if", "for", "while"});
    if (!followsCondition && !tokens_.isOneOf(name - 1, {";", "{", "}", "else", "do"}))
        return false;
    const size_t scope = tokens_.enclosing(name);
    return tokens_[tokens_.partner(name + 1) + 1] == ";" && tokens_[scope] == "{" &&
           tokens_[scope - 1] != "(";
}

}  // namespace primer::emulator
