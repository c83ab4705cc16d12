// From a file's device code, as clang's IR, to the PTX that the engine runs.
#pragma once

#include "driver/clang.hpp"

namespace primer::emulator {

struct DeviceCode {
    std::string ptx;
    std::string standIns;  // with -G, the IR of the native code that gdb sees
};

// Throws a BuildError.
DeviceCode compileDevice(const Toolchain& tools, const Clang& clang, const std::string& code);

}  // namespace primer::emulator
