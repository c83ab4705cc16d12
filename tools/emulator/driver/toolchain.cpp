#include "driver/toolchain.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>

#include "driver/commands.hpp"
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

// ThreadSanitizer's instrumentation reports every load and store. Its runtime is not linked:
// the functions in hooks/ take the calls. Unoptimised code keeps each access on its own line.
Words instrumentationFlags(int gccVersion) {
    return Words{"-O0", "-fsanitize=thread"} +
           flagsIf(gccVersion == 0,
                   "-mllvm -tsan-instrument-read-before-write -mllvm -tsan-distinguish-volatile "
                   "-mllvm -tsan-instrument-func-entry-exit=0") +
           flagsIf(gccVersion > 0, "-Wno-attributes") +
           flagsIf(gccVersion >= 11,
                   "--param=tsan-distinguish-volatile=1 "
                   "--param=tsan-instrument-func-entry-exit=0 -Wno-tsan");
}

constexpr const char* kClocks =
    "clock clock_gettime gettimeofday omp_get_wtime "
    "_ZNSt6chrono3_V212steady_clock3nowEv _ZNSt6chrono3_V212system_clock3nowEv ";

bool usesHostClock(const std::string& object) {
    const Words names = splitAtSpaces(kClocks);
    return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
        return contains(object, '\0' + name + '\0');
    });
}

// api/host_clocks.cpp and hooks/library_calls.cpp have our versions, and say why each one is
// needed.
void Toolchain::redirectLibraryCalls(const std::string& object, bool isWatched) const {
    const std::string others =
        "memcpy memmove memset memcmp fread fwrite _ZNSo5writeEPKcl "
        "pthread_create pthread_mutex_lock pthread_cond_signal pthread_cond_broadcast sem_post "
        "free _ZdlPvm _ZdaPv";
    // The one that this installation was built with, if this machine has it too.
    const char* const objcopy = PRIMER_BUILT_WITH_OBJCOPY;
    Words command{std::filesystem::exists(objcopy) ? objcopy : "objcopy", object};
    for (const std::string& name : splitAtSpaces(isWatched ? kClocks + others : kClocks))
        command.push_back(fill("--redefine-sym={0}=primer_watched_{0}", name));
    step(command);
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
