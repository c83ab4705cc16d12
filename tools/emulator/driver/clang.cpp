#include "driver/clang.hpp"

#include <unistd.h>

#include "support/installation.hpp"

namespace primer::emulator {
namespace {

// A project gives its flags to g++. clang warns of other things, so no warning is an error.
Words flagsThatClangKnows(const Words& program, const Words& flags) {
    Words known;
    for (const std::string& flag : flags) {
        if (!known.empty() && isOneOf(known.back(), {"-D", "-U", "-I", "-include", "-isystem"})) {
            known.back() += flag;  // as one word, the device's side can pick it out
            continue;
        }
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

// Makes clang use the host compiler's C++ library, and not the newest one that it can see.
Words flagsForSameLibraries(const Toolchain& tools) {
    const std::filesystem::path libgcc = tools.askCompiler("-print-libgcc-file-name");
    const std::string root = tools.gccVersion == 0 ? "" : tools.askCompiler("-print-sysroot");
    Words flags{"--target=" + tools.askCompiler("-dumpmachine")};
    if (libgcc.filename() == "libgcc.a") {
        // omp.h is there too. It gives the attribute malloc an argument, which clang refuses.
        const std::string folder = libgcc.parent_path();
        flags = flags + Words{"--gcc-install-dir=" + folder, "-idirafter" + folder + "/include",
                              "-D__malloc__(...)=__malloc__"};
    }
    if (!root.empty()) flags.push_back("--sysroot=" + root);
    return flags;
}

}  // namespace

Clang::Clang(const Toolchain& given) : tools(given) {
    const std::filesystem::path program = support::requireClang();
    folder_ = program.parent_path();
    program_ = Words{program, "--driver-mode=g++", "--no-default-config", "-Qunused-arguments"} +
               flagsForSameLibraries(tools);
    hostFlags_ = flagsThatClangKnows(program_, arguments.compilerFlags);
}

std::string Clang::architecture() const {
    const auto [number, isSpecific] = arguments.architecture;
    int nearest = 50;
    for (const int known : {52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90}) {
        if (known <= number) nearest = known;
    }
    return fill("sm_{0}{1}", nearest, isSpecific && number == 90 ? "a" : "");
}

Words Clang::forEitherSide() const {
    const char* const fixed =
        // No part of a CUDA Toolkit, even if one is installed.
        "-x cuda -nocudainc -nocudalib --cuda-path=/nonexistent --no-offload-new-driver "
        "-Xclang -target-sdk-version=12.3 -D__CUDACC__ "
        // nvcc accepts these.
        "-Wno-c++11-narrowing -Wno-register -Wno-reserved-user-defined-literal "
        "-Wno-non-pod-varargs -Wno-vla-cxx-extension -Wno-unknown-warning-option "
        "-Xclang -fcuda-allow-variadic-functions -fno-strict-return -fno-finite-loops "
        "-Xclang -no-enable-noundef-analysis "
        "-Werror=unicode-whitespace "  // nvcc refuses a no-break space
        // C++20's modules would take a function's host and device versions for a clash.
        "-Xclang -fno-cxx-modules "
        // The edits in ir/ fuse multiply-adds, and need the variables' names.
        "-ffp-contract=off -fno-discard-value-names";
    // Under -rdc, both sides add this to static names. Only -Xclang takes it to the host's.
    const size_t id = std::hash<std::string>()(commandLine(arguments.inputs) + arguments.output);
    return splitAtSpaces(fixed) +
           Words{"-std=" + arguments.standard, fill("-cuid={0}", id), fill("-Xclang=-cuid={0}", id),
                 "--cuda-gpu-arch=" + architecture(), fill("--cuda-feature={0}", kPtxVersion)} +
           flagsIf(isatty(STDERR_FILENO) != 0, "-fcolor-diagnostics") +
           flagsIf(arguments.relaxedConstexpr, "-D__CUDACC_RELAXED_CONSTEXPR__") +
           flagsIf(arguments.relocatable, "-fgpu-rdc -D__CUDACC_RDC__") +
           flagsIf(arguments.check, "-DPRIMER_EMULATOR_CHECK") +
           flagsIf(arguments.keepGoing, "-DPRIMER_EMULATOR_KEEP_GOING") +
           flagsIf(arguments.profile, "-DPRIMER_EMULATOR_PROFILE") + tools.preprocessorFlags();
}

// The host's reading gives the warnings. -O2 asks for code that can be optimised later.
Words Clang::forDevice() const {
    const char* const fixed =
        "--cuda-device-only -w -O2 -fwrapv -fno-strict-float-cast-overflow "
        "-Xclang -fbfloat16-excess-precision=none "  // so that its products can be fused
        "-fkeep-static-consts "  // the host may name one that the kernels do not
        "-fno-delete-null-pointer-checks -Xclang -disable-lifetime-markers -U__CUDA_ARCH__";
    Words flags =
        splitAtSpaces(fixed) +
        splitAtSpaces(arguments.debug ? "-g --cuda-noopt-device-debug" : "-gline-tables-only") +
        flagsIf(arguments.fastMath, "-D__USE_FAST_MATH__") +
        flagsIf(arguments.flushesToZero(), "-D__CUDA_FTZ -fgpu-flush-denormals-to-zero") +
        flagsIf(arguments.check,
                "-Xclang -fsanitize=array-bounds,signed-integer-overflow "
                "-Xclang -fsanitize-recover=array-bounds,signed-integer-overflow");
    flags.push_back(fill("-D__CUDA_ARCH__={0}0", arguments.architecture.number));
    // Both sides must read the same text.
    for (const std::string& flag : hostFlags_) {
        if (flag == "-fopenmp") flags.emplace_back("-D_OPENMP=201511");
        if (isOneOf(flag.substr(0, 2), {"-D", "-U", "-I", "-m"}) || startsWith(flag, "-include") ||
            startsWith(flag, "-isystem") || contains(flag, "signed-char"))
            flags.push_back(flag);
    }
    return program_ + forEitherSide() + flags;
}

Words Clang::forHost() const {
    return forHostObject() + forEitherSide() + Words{"--cuda-host-only"};
}

Words Clang::forHostObject() const {
    return program_ + tools.hostDefaults() + hostFlags_ +
           (arguments.watchesHost() ? instrumentationFlags(0) : Words{});
}

}  // namespace primer::emulator
