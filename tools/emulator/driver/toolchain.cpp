#include "driver/toolchain.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>

#include "driver/as_nvcc.hpp"
#include "support/installation.hpp"

namespace primer::emulator {
namespace {

void announce(const Arguments& arguments, const Words& command) {
    if (arguments.verbose)
        std::cerr << (arguments.calledAsNvcc ? "#$ " : "") + commandLine(command) + '\n';
}

}  // namespace

Toolchain::Toolchain(const Arguments& given)
    : arguments(given),
      compiler(given.compiler.empty() ? support::hostCompiler() : given.compiler) {
    if (std::filesystem::is_directory(compiler)) compiler += "/g++";
    const support::Outcome version = support::run({{compiler, "--version"}});
    if (!version.succeeded()) throw std::runtime_error("no working C++ compiler: " + version.err);
    if (!contains(version.out, "clang"))
        gccVersion = std::atoi(askCompiler("-dumpversion").c_str());
}

std::string Toolchain::askCompiler(const char* question) const {
    return app::trimmed(support::run({{compiler, question}}).out);
}

void Toolchain::step(const Words& command) const {
    announce(arguments, command);
    if (support::runAttached(command) != 0) throw BuildError("");
}

support::Outcome Toolchain::capture(const Words& command) const {
    announce(arguments, command);
    return support::run({command});
}

std::string Toolchain::scratchFile(const std::string& name, const std::string& content) const {
    std::string file = scratch / name;
    if (!(std::ofstream(file, std::ios::binary) << content << std::flush))
        throw std::runtime_error("cannot write " + file);
    return file;
}

// nvcc does not optimise host code unless it is asked to, so programs rely on overflow that wraps.
// The student's own flags come after these, so that they win. But the calls that CUDA 13 removed
// only get a warning, also in a project that makes warnings errors.
Words Toolchain::hostDefaults() const {
    const bool optimise = !arguments.debug && !arguments.watched();
    return Words{optimise ? "-O" + arguments.optimisation : "-O0", "-gdwarf-4",
                 arguments.debug ? "-g" : "-g1"} +
           splitAtSpaces(
               "-fwrapv -fno-strict-aliasing -fno-delete-null-pointer-checks -U_FORTIFY_SOURCE "
               "-Wno-error=deprecated-declarations") +
           flagsIf(arguments.quiet, "-w");
}

// Our headers come before any real toolkit's that a Makefile names.
Words Toolchain::preprocessorFlags() const {
    const std::string emulator = support::emulatorFolder();
    return Words{"-I" + emulator + "/include", "-isystem" + emulator + "/cccl", "-DPRIMER_EMULATOR",
                 fill("-D__CUDA_ARCH_LIST__={0}0", arguments.architecture.number)} +
           splitAtSpaces(kNvccMacros) + arguments.preprocessorFlags;
}

std::string Toolchain::dependencyFileFor(const std::string& object) const {
    const Words& flags = arguments.dependencyFlags;
    const auto writesFile = [](const std::string& flag) { return flag == "-MD" || flag == "-MMD"; };
    if (std::none_of(flags.begin(), flags.end(), writesFile)) return "";
    if (!arguments.dependencyFile.empty()) return arguments.dependencyFile;
    return std::filesystem::path(object).replace_extension(".d");
}

Words Toolchain::dependencyFlags(const std::string& object, const std::string& file) const {
    if (file.empty() && arguments.product != Product::Dependencies) return {};
    const std::string& target = arguments.dependencyTarget;
    return arguments.dependencyFlags + (file.empty() ? Words{} : Words{"-MF", file}) +
           (target.empty() ? Words{"-MQ", object} : Words{"-MT", target});
}

}  // namespace primer::emulator
