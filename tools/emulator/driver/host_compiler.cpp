#include "driver/host_compiler.hpp"

#include <filesystem>
#include <stdexcept>

#include "app/text.hpp"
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
    compiler.isClang = macros.out.find("__clang__") != std::string::npos;
    if (!compiler.isClang && version != std::string::npos)
        compiler.gccVersion = std::stoi(macros.out.substr(version + 9));
    return compiler;
}

Words flagsForSameLibraries(const HostCompiler& compiler) {
    const auto ask = [&](const char* question) {
        return app::trimmed(support::run({{compiler.program, question}}).out);
    };
    const std::filesystem::path libgcc = ask("-print-libgcc-file-name");
    const std::string root = compiler.isClang ? "" : ask("-print-sysroot");
    Words flags{"--target=" + ask("-dumpmachine")};
    if (libgcc.filename() == "libgcc.a") {
        // omp.h is there too. It gives the attribute malloc an argument, which clang refuses.
        const std::string folder = libgcc.parent_path();
        flags = flags + Words{"--gcc-install-dir=" + folder, "-idirafter" + folder + "/include",
                              "-D__malloc__(...)=__malloc__"};
    }
    if (!root.empty()) flags.push_back("--sysroot=" + root);
    return flags;
}

}  // namespace primer::emulator
