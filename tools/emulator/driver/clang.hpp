// Finds clang and LLVM's tools, and makes the commands that read a .cu file.
#pragma once

#include "driver/toolchain.hpp"

namespace primer::emulator {

class Clang {
public:
    // Throws if there is no clang that will do.
    explicit Clang(const Toolchain& tools);

    // Each lacks cuda_runtime.h, the source and the output.
    Words forDevice() const;
    Words forHost() const;

    // Compiles the host's IR.
    Words forHostObject() const;

    const Toolchain& tools() const { return tools_; }

    // "opt" or "llc".
    std::string tool(const char* name) const { return folder_ / name; }

private:
    Words forEitherSide() const;

    const Toolchain& tools_;
    const Arguments& arguments_ = tools_.arguments;
    std::filesystem::path folder_;
    Words program_;    // with the flags that choose the host compiler's libraries
    Words hostFlags_;  // those of -Xcompiler that clang has too
};

// The version of PTX that clang and llc write.
constexpr const char* kPtxVersion = "+ptx85";

}  // namespace primer::emulator
