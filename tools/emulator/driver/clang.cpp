#include "driver/clang.hpp"

#include <unistd.h>

#include "driver/instrumentation.hpp"
#include "driver/text.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"

namespace primer::emulator {
namespace {

// A project gives its flags to g++. clang warns of other things, so no warning is an error.
Words flagsThatClangKnows(const Words& program, const Words& flags) {
    Words known;
    for (const std::string& flag : flags) {
        if (startsWith(flag, "-Werror") || startsWith(flag, "-flto") || flag == "-pedantic-errors")
            continue;
        const bool mayBeUnknown = (startsWith(flag, "-f") || startsWith(flag, "-m")) &&
                                  !isOneOf(flag, {"-fPIC", "-fPIE", "-fopenmp"});
        if (!mayBeUnknown ||
            support::run({program + Words{"-###", "-c", "-x", "c++", "/dev/null", flag}})
                .succeeded())
            known.push_back(flag);
    }
    return known;
}

}  // namespace

Clang::Clang(const Toolchain& tools) : tools_(tools) {
    const std::filesystem::path program = support::requireClang();
    folder_ = program.parent_path();
    program_ = Words{program, "--driver-mode=g++", "--no-default-config", "-Qunused-arguments"} +
               flagsForSameLibraries(tools.compiler);
    hostFlags_ = flagsThatClangKnows(program_, arguments_.compilerFlags);
}

Words Clang::forEitherSide() const {
    Words flags =
        splitAtSpaces(
            // No part of a CUDA Toolkit, even if one is installed.
            "-x cuda -nocudainc -nocudalib --cuda-path=/nonexistent --no-offload-new-driver "
            "-Xclang -target-sdk-version=12.3 -D__CUDACC__ "
            // nvcc accepts these.
            "-Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal "
            "-Wno-non-pod-varargs -Wno-vla-cxx-extension -Wno-unknown-warning-option "
            "-Xclang -fcuda-allow-variadic-functions -fno-strict-return -fno-finite-loops "
            "-ffp-contract=off "
            "-fno-discard-value-names") +
        Words{"-std=" + arguments_.standard,
              "--cuda-gpu-arch=" + arguments_.architecture.nameForClang(),
              std::string("--cuda-feature=") + kPtxVersion,
              "-cuid=" + std::to_string(std::hash<std::string>()(commandLine(arguments_.inputs) +
                                                                 arguments_.output))};
    const auto add = [&](bool isWanted, const char* words) {
        if (isWanted) flags = flags + splitAtSpaces(words);
    };
    add(isatty(STDERR_FILENO) != 0, "-fcolor-diagnostics");
    add(arguments_.relaxedConstexpr, "-D__CUDACC_RELAXED_CONSTEXPR__");
    add(arguments_.relocatable, "-fgpu-rdc -D__CUDACC_RDC__");
    add(arguments_.check, "-DPRIMER_EMULATOR_CHECK");
    add(arguments_.keepGoing, "-DPRIMER_EMULATOR_KEEP_GOING");
    add(arguments_.profile, "-DPRIMER_EMULATOR_PROFILE");
    return flags + tools_.preprocessorFlags();
}

// The host's reading gives the warnings. -O2 asks for code that can be optimised later.
Words Clang::forDevice() const {
    Words flags = splitAtSpaces(
        "--cuda-device-only -w -O2 -fwrapv -fno-strict-aliasing -fno-strict-float-cast-overflow "
        "-fno-delete-null-pointer-checks -Xclang -no-enable-noundef-analysis "
        "-Xclang -disable-lifetime-markers -U__CUDA_ARCH__");
    flags.push_back("-D__CUDA_ARCH__=" + std::to_string(10 * arguments_.architecture.number));
    const auto add = [&](bool isWanted, const char* words) {
        if (isWanted) flags = flags + splitAtSpaces(words);
    };
    add(!arguments_.debug, "-gline-tables-only");
    add(arguments_.debug, "-g --cuda-noopt-device-debug");
    add(arguments_.fastMath, "-D__USE_FAST_MATH__");
    add(arguments_.flushesToZero(), "-D__CUDA_FTZ -fgpu-flush-denormals-to-zero");
    add(arguments_.check,
        "-Xclang -fsanitize=array-bounds,signed-integer-overflow "
        "-Xclang -fsanitize-recover=array-bounds,signed-integer-overflow");
    // Both sides must read the same text.
    for (const std::string& flag : hostFlags_) {
        add(flag == "-fopenmp", "-D_OPENMP=201511");
        if (flag.size() > 2 && (isOneOf(flag.substr(0, 2), {"-D", "-U", "-I", "-m"}) ||
                                startsWith(flag, "-std=") || contains(flag, "signed-char")))
            flags.push_back(flag);
    }
    return program_ + forEitherSide() + flags;
}

Words Clang::forHost() const {
    return forHostObject() + forEitherSide() + Words{"--cuda-host-only"};
}

Words Clang::forHostObject() const {
    return program_ + tools_.hostDefaults() + hostFlags_ +
           (arguments_.watched() ? instrumentationFlagsForClang() : Words{});
}

}  // namespace primer::emulator
