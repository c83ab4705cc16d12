#include "driver/host_compiler.hpp"

#include <filesystem>
#include <stdexcept>

#include "support/installation.hpp"
#include "support/process.hpp"

namespace primer::emulator {

HostCompiler findHostCompiler(const std::string& requested) {
    HostCompiler compiler;
    compiler.program = requested.empty() ? support::hostCompiler() : requested;
    if (std::filesystem::is_directory(requested)) compiler.program += "/g++";

    const support::Outcome macros =
        support::run({{compiler.program, "-dM", "-E", "-x", "c++", "/dev/null"}});
    if (!macros.succeeded()) throw std::runtime_error("no working C++ compiler: " + macros.err);
    const size_t version = macros.out.find("__GNUC__ ");
    const int gcc = version == std::string::npos ? 0 : std::stoi(macros.out.substr(version + 9));
    compiler.isClang = macros.out.find("__clang__") != std::string::npos;
    compiler.seesVolatile = compiler.isClang || gcc >= 11;
    compiler.needsFilesystemLibrary = !compiler.isClang && gcc < 9;
    return compiler;
}

}  // namespace primer::emulator
