// cudaFree(p);  becomes  cudaFree(p), resultIgnored();
#pragma once

#include <set>
#include <string_view>

#include "rewriter/tokens.hpp"

namespace primer::emulator {

class IgnoredResults {
public:
    explicit IgnoredResults(Tokens& tokens) : tokens_(tokens) {}

    // For each name that starts with "cuda" and is followed by a bracket, in order.
    void visitCall(size_t name);

    // The same for cuBLAS and cuRAND. It takes any name.
    void visitLibraryName(size_t name);

private:
    bool isWholeStatement(size_t name) const;

    Tokens& tokens_;
    std::set<std::string_view> apiFunctions_;  // not the program's own cudaCheck, say
};

}  // namespace primer::emulator
