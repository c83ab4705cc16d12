#include "driver/toolchain.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>

#include "driver/nvcc_identity.hpp"
#include "driver/thrust_folder.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"

namespace primer::emulator {

void Toolchain::step(const Words& command) const {
    if (arguments.verbose)
        std::cerr << (arguments.calledAsNvcc ? "#$ " : "") << commandLine(command) << '\n';
    if (support::runAttached(command) != 0) throw StepFailed{};
}

// The student's own flags come after ours, so that they win. But the calls that CUDA 13 removed
// only get a warning, also in a project that makes warnings errors.
Words Toolchain::compilerWith(const Words& defaults) const {
    const bool optimise = !arguments.debug && !arguments.watched();
    return Words{compiler.program,
                 optimise ? "-O2" : "-O0",
                 "-gdwarf-4",
                 arguments.debug ? "-g" : "-g1",
                 "-fno-strict-aliasing",
                 "-U_FORTIFY_SOURCE",
                 "-Wno-error=deprecated-declarations"} +
           defaults + (arguments.quiet ? Words{"-w"} : Words{}) + arguments.compilerFlags;
}

// Our headers come before any real toolkit's that a Makefile names.
Words Toolchain::preprocessorFlags() const {
    return Words{"-I", support::emulatorFolder() / "include", "-DPRIMER_EMULATOR"} + nvccMacros() +
           arguments.preprocessorFlags + thrustFlags();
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

std::string contentOf(const std::filesystem::path& file) {
    std::ostringstream content;
    content << std::ifstream(file, std::ios::binary).rdbuf();
    return content.str();
}

}  // namespace primer::emulator
