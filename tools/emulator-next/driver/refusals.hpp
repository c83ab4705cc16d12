// Picks out those of clang's errors that nvcc would give too. All others are ignored.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/clang_errors.hpp"
#include "driver/own_code.hpp"

namespace primer::emulator {

struct Refusal {
    enum class Kind {
        HostFunctionOnDevice,
        ConstexprFunctionOnDevice,
        HostLibraryOnDevice,
        HostVariableOnDevice,
        DeviceFunctionOnHost,
        KernelCalled,
        NonKernelLaunched
    };

    Kind kind;
    std::string name;
    Place place;
    std::optional<Place> declaration{};
    bool inDeviceCode = false;
};

// `relaxedConstexpr` is nvcc's flag that lets either side call a constexpr function.
std::vector<Refusal> findRefusals(const OwnCode& code, const std::vector<ClangError>& errors,
                                  bool relaxedConstexpr);

// Several lines: what is wrong, why, and the fix.
std::string describe(const Refusal& refusal);

}  // namespace primer::emulator
