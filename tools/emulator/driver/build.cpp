#include "driver/build.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <sstream>

#include "driver/host_compiler.hpp"
#include "driver/instrumentation.hpp"
#include "driver/side_check.hpp"
#include "rewriter/rewriter.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace primer::emulator {
namespace {

namespace fs = std::filesystem;

struct StepFailed {};  // the step has printed its own message

std::string contentOf(const fs::path& path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

class Builder {
public:
    explicit Builder(const Arguments& arguments)
        : arguments_(arguments), compiler_(findHostCompiler(arguments.compiler)) {}

    int run() {
        Words linkInputs;
        for (const std::string& input : arguments_.inputs) {
            const std::string type = fs::path(input).extension();
            const bool isSource = type == ".cu" || type == ".CU" || type == ".c" || type == ".cc" ||
                                  type == ".cpp" || type == ".cxx";
            if (!isSource) {
                linkInputs.push_back(input);
                continue;
            }
            const std::string object = objectFor(input, linkInputs.size());
            if (type == ".cu" || type == ".CU" || arguments_.everySourceIsCuda) {
                compileAndCheckCuda(input, object);
            } else {
                compileHost(input, object, type == ".c");
            }
            linkInputs.push_back(object);
        }
        if (arguments_.compileOnly || arguments_.dependenciesOnly) return 0;

        const std::string program = arguments_.output.empty() ? "a.out" : arguments_.output;
        step(Words{compiler_.program, "-o", program} + arguments_.compilerFlags +
             arguments_.linkerFlags + linkInputs +
             Words{home_ / "libprimer_emulator.a", home_ / "libboost_context.a", "-pthread"} +
             (compiler_.needsFilesystemLibrary ? Words{"-lstdc++fs"} : Words{}));
        return arguments_.run ? support::runAttached({fs::absolute(program)}) : 0;
    }

private:
    std::string objectFor(const fs::path& source, size_t number) const {
        if (!arguments_.compileOnly) return scratch_ / (std::to_string(number) + ".o");
        return arguments_.output.empty() ? source.stem().string() + ".o" : arguments_.output;
    }

    void step(const Words& command) const {
        if (arguments_.verbose) {
            for (const std::string& word : command) std::cerr << word << ' ';
            std::cerr << '\n';
        }
        if (support::runAttached(command) != 0) throw StepFailed{};
    }

    // The student's own flags come last, so that they win.
    Words compilerWith(const Words& defaults) const {
        const bool optimise = !arguments_.debug && !arguments_.watched();
        return Words{compiler_.program,
                     optimise ? "-O2" : "-O0",
                     "-gdwarf-4",
                     arguments_.debug ? "-g" : "-g1",
                     "-fno-strict-aliasing",
                     "-U_FORTIFY_SOURCE"} +
               defaults + (arguments_.quiet ? Words{"-w"} : Words{}) + arguments_.compilerFlags;
    }

    // Our headers come before any real toolkit's that a Makefile names.
    Words preprocessorFlags(const std::string& object) const {
        Words flags =
            Words{"-I", home_ / "include", "-DPRIMER_EMULATOR"} + arguments_.preprocessorFlags;
        const auto given = [&](const char* flag) {
            return std::count(flags.begin(), flags.end(), flag) > 0;
        };
        if (given("-MD") || given("-MMD")) {
            if (!given("-MF"))
                flags = flags + Words{"-MF", fs::path(object).replace_extension(".d")};
            if (!given("-MT")) flags = flags + Words{"-MT", object};
        }
        return flags;
    }

    Words dependencyOutput() const {
        return arguments_.output.empty() ? Words{} : Words{"-o", arguments_.output};
    }

    void compileHost(const std::string& source, const std::string& object, bool isC) const {
        const Words language = isC ? Words{"-x", "c"} : Words{"-std=" + arguments_.standard};
        const Words command = compilerWith(language) + preprocessorFlags(object);
        if (arguments_.dependenciesOnly) {
            step(command + Words{source} + dependencyOutput());
            return;
        }
        step(command + (arguments_.check ? instrumentationFlags(arguments_, compiler_) : Words{}) +
             Words{"-c", source, "-o", object});
        if (arguments_.check) step(redirectLibraryCalls(object));
    }

    // clang reads the file while the host compiler works, so a second core hides its time.
    void compileAndCheckCuda(const std::string& source, const std::string& object) {
        if (!arguments_.check || arguments_.dependenciesOnly) {
            compileCuda(source, object);
            return;
        }
        std::future<SideCheck> pending =
            std::async(std::launch::async, [&] { return checkSides(source, arguments_); });
        compileCuda(source, object);
        const SideCheck check = pending.get();
        if (!check.refusals.empty()) {
            // Otherwise make would take the object for a finished one.
            if (fs::is_regular_file(object)) fs::remove(object);
            std::cerr << check.refusals;
            throw StepFailed{};
        }
        if (check.whyOff.empty() || arguments_.quiet || saidCheckIsOff_) return;
        std::cerr << "cpu-nvcc: note: the check for host code used on the device, and the reverse, "
                     "is off: "
                  << check.whyOff << '\n';
        saidCheckIsOff_ = true;
    }

    void compileCuda(const std::string& source, const std::string& object) const {
        const Words compiler = compilerWith({"-std=" + arguments_.standard});
        Words preprocess =
            compiler + preprocessorFlags(object) +
            Words{"-E", "-D__CUDACC__", "-include", home_ / "include/cuda_runtime.h"};
        if (arguments_.check) preprocess.emplace_back("-DPRIMER_EMULATOR_CHECK");
        if (arguments_.keepGoing) preprocess.emplace_back("-DPRIMER_EMULATOR_KEEP_GOING");
        if (arguments_.profile) preprocess.emplace_back("-DPRIMER_EMULATOR_PROFILE");
        preprocess = preprocess + Words{"-x", "c++", source};
        if (arguments_.dependenciesOnly) {
            step(preprocess + dependencyOutput());
            return;
        }

        const std::string plain = scratch_ / "plain.ii";
        step(preprocess + Words{"-o", plain});
        const Rewritten rewritten =
            rewrite(contentOf(plain), {arguments_.check, arguments_.watched() && !compiler_.isClang,
                                       arguments_.check && compiler_.isClang});
        if (!(std::ofstream(plain, std::ios::binary) << rewritten.source << std::flush)) {
            throw std::runtime_error("cannot write " + plain);
        }
        warnOfCudaArch(rewritten.userFiles);
        if (rewritten.usesVolatile && !compiler_.seesVolatile) {
            throw SourceError(
                source +
                ": error: the emulator needs g++ 11 or clang++ for volatile in device code");
        }

        const bool instrument = arguments_.watched() || rewritten.usesVolatile;
        // After preprocessing, clang takes the brackets that macros leave for mistakes.
        step(compiler +
             (compiler_.isClang
                  ? Words{"-Wno-parentheses-equality", "-Wno-unused-command-line-argument"}
                  : Words{}) +
             (instrument ? instrumentationFlags(arguments_, compiler_) : Words{}) +
             // Lanes are told apart by their calls, which an optimiser would merge.
             (rewritten.usesActiveMask ? Words{"-O0"} : Words{}) +
             Words{"-fno-builtin-fminf", "-fno-builtin-fmaxf", "-c", plain, "-o", object});
        if (arguments_.watched()) step(redirectLibraryCalls(object));
    }

    void warnOfCudaArch(const Words& files) const {
        if (arguments_.quiet || !arguments_.warnOfCudaArch) return;
        for (const std::string& file : files) {
            std::ifstream lines(file);
            int number = 1;
            for (std::string line; std::getline(lines, line); ++number) {
                if (line.find("__CUDA_ARCH__") == std::string::npos ||
                    line.find('#') == std::string::npos)
                    continue;
                std::cerr << file << ':' << number
                          << ": warning: the emulator leaves __CUDA_ARCH__ undefined, also in "
                             "kernels [-Wno-cuda-arch]\n";
            }
        }
    }

    const Arguments& arguments_;
    HostCompiler compiler_;
    bool saidCheckIsOff_ = false;
    fs::path home_ = support::emulatorFolder();
    support::ScratchFolder scratch_;
};

void requireSoundFiles(const Arguments& arguments) {
    size_t files = 0;
    for (const std::string& input : arguments.inputs) {
        if (input[0] == '-') continue;
        ++files;
        if (!fs::is_regular_file(input)) throw ArgumentError("there is no file " + input);
        std::error_code ignored;
        if (fs::equivalent(input, arguments.output, ignored))
            throw ArgumentError("-o would overwrite the input " + input);
    }
    if (files == 0) throw ArgumentError("no input files (see --help)");
    if (arguments.compileOnly && !arguments.output.empty() && files > 1) {
        throw ArgumentError("-c with -o takes one source file");
    }
}

}  // namespace

int build(const Arguments& arguments) {
    requireSoundFiles(arguments);
    try {
        return Builder(arguments).run();
    } catch (const StepFailed&) {
        return 1;
    }
}

}  // namespace primer::emulator
