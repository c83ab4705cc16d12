// Which of the architectures on the command line the device code is compiled for.
#pragma once

#include <set>
#include <string>

namespace primer::emulator {

struct Architecture {
    // The nearest that every supported clang knows, such as sm_90a.
    std::string nameForClang() const;

    int number = 80;          // __CUDA_ARCH__ is ten times this
    bool isSpecific = false;  // as sm_90a is
};

// `names` are such as sm_75, compute_90a and native. As a driver does, it takes the newest that
// the device can run. If there is none, it takes the oldest. Throws ArgumentError.
Architecture chooseArchitecture(const std::set<std::string>& names);

}  // namespace primer::emulator
