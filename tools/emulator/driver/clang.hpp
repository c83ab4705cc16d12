// Finds clang and LLVM's tools, and makes the commands that read a .cu file.
#pragma once

#include "driver/toolchain.hpp"

namespace primer::emulator {

class Clang {
public:
    // Throws if there is no clang that will do.
    explicit Clang(const Toolchain& given);

    // Each lacks cuda_runtime.h, the source and the output.
    Words forDevice() const;
    Words forHost() const;

    // Makes such a command read cuda_runtime.h first, as text.
    Words withRuntimeHeader(Words side) const;

    // Runs `side + rest` with that header precompiled for `side`, if it can be kept anywhere.
    support::Outcome runWithRuntimeHeader(const Words& side, const Words& rest) const;

    // Compiles the host's IR.
    Words forHostObject() const;

    // The nearest to -arch that every supported clang knows, such as sm_90a.
    std::string architecture() const;

    // "opt" or "llc".
    std::string tool(const char* name) const { return folder_ / name; }

    const Toolchain& tools;
    const Arguments& arguments = tools.arguments;

private:
    Words forEitherSide() const;

    std::filesystem::path folder_;
    Words program_;    // with the flags that choose the host compiler's libraries
    Words hostFlags_;  // those of -Xcompiler that clang has too
};

// The version of PTX that clang and llc write.
constexpr const char* kPtxVersion = "+ptx85";

}  // namespace primer::emulator
