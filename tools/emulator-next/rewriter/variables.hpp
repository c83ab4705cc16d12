// Turns __shared__, __device__ and __constant__ variables into references to emulated memory.
#pragma once

#include <map>
#include <set>
#include <string>

#include "rewriter/declarations.hpp"

namespace primer::emulator {

// __shared__ float tile[32];  becomes  typedef float T[32]; static thread_local T& tile = ...;
class SharedVariables {
public:
    explicit SharedVariables(Tokens& tokens) : tokens_(tokens) {}

    void beginFunction() { bytesSoFar_.clear(); }
    void rewrite(const Declaration& declaration, const std::optional<Declaration>& function);

private:
    std::string countTowardsLimit(size_t name, const std::string& type,
                                  const std::optional<Declaration>& function);

    Tokens& tokens_;
    std::string bytesSoFar_;  // the sum, as C++, of the function's variables
};

// __device__ int n = 7;  becomes  static int initial = 7; static thread_local auto& n = ...;
class DeviceVariables {
public:
    DeviceVariables(Tokens& tokens, bool isRelocatable)
        : tokens_(tokens), isRelocatable_(isRelocatable) {}

    void rewrite(const Declaration& declaration, bool isInFunction);

    // In host code, a variable's name does not give its address on the device. This does the same
    // for the arguments of the call whose ( is at `open`.
    void useHostSidesIn(size_t open);

private:
    struct Variable {
        bool isArray;
        bool isManaged;
    };

    bool mentionsVariable(const Declaration& declaration) const;

    Tokens& tokens_;
    bool isRelocatable_;
    std::map<std::string_view, Variable> known_;
    std::set<std::string_view> declaredExtern_;
};

}  // namespace primer::emulator
