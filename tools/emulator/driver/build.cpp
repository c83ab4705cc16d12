#include "driver/build.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "rewriter/rewriter.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace primer::emulator {
namespace {

namespace fs = std::filesystem;
using List = Arguments::List;

struct StepFailed {};  // the step has printed its own message

List operator+(List first, const List& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string contentOf(const fs::path& path) {
    std::ostringstream content;
    content << std::ifstream(path, std::ios::binary).rdbuf();
    return content.str();
}

// The one that this installation was built with, if this machine has it too.
std::string chooseObjcopy() {
    return fs::exists(PRIMER_BUILT_WITH_OBJCOPY) ? PRIMER_BUILT_WITH_OBJCOPY : "objcopy";
}

std::string chooseCompiler(const std::string& requested) {
    if (fs::is_directory(requested)) return fs::path(requested) / "g++";
    return requested.empty() ? support::hostCompiler() : requested;
}

class Builder {
public:
    explicit Builder(const Arguments& arguments)
        : arguments_(arguments), compiler_(chooseCompiler(arguments.compiler)) {
        const support::Outcome macros =
            support::run({{compiler_, "-dM", "-E", "-x", "c++", "/dev/null"}});
        if (!macros.succeeded()) throw std::runtime_error("no working C++ compiler: " + macros.err);
        isClang_ = macros.out.find("__clang__") != std::string::npos;
        const size_t version = macros.out.find("__GNUC__ ");
        const int gcc =
            version == std::string::npos ? 0 : std::stoi(macros.out.substr(version + 9));
        seesVolatile_ = isClang_ || gcc >= 11;
        needsFilesystemLibrary_ = !isClang_ && gcc < 9;
    }

    int run() {
        List linkInputs;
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
                compileCuda(input, object);
            } else {
                compileHost(input, object, type == ".c");
            }
            linkInputs.push_back(object);
        }
        if (arguments_.compileOnly || arguments_.dependenciesOnly) return 0;

        const std::string program = arguments_.output.empty() ? "a.out" : arguments_.output;
        step(List{compiler_, "-o", program} + arguments_.compilerFlags + arguments_.linkerFlags +
             linkInputs +
             List{home_ / "libprimer_emulator.a", home_ / "libboost_context.a", "-pthread"} +
             (needsFilesystemLibrary_ ? List{"-lstdc++fs"} : List{}));
        return arguments_.run ? support::runAttached({fs::absolute(program)}) : 0;
    }

private:
    std::string objectFor(const fs::path& source, size_t number) const {
        if (!arguments_.compileOnly) return scratch_ / (std::to_string(number) + ".o");
        return arguments_.output.empty() ? source.stem().string() + ".o" : arguments_.output;
    }

    void step(const List& command) const {
        if (arguments_.verbose) {
            for (const std::string& word : command) std::cerr << word << ' ';
            std::cerr << '\n';
        }
        if (support::runAttached(command) != 0) throw StepFailed{};
    }

    // The student's own flags come last, so that they win.
    List compilerWith(const List& defaults) const {
        const bool optimise = !arguments_.debug && !watched();
        return List{compiler_,
                    optimise ? "-O2" : "-O0",
                    "-gdwarf-4",
                    arguments_.debug ? "-g" : "-g1",
                    "-fno-strict-aliasing",
                    "-U_FORTIFY_SOURCE"} +
               defaults + (arguments_.quiet ? List{"-w"} : List{}) + arguments_.compilerFlags;
    }

    // Our headers come before any real toolkit's that a Makefile names.
    List preprocessorFlags(const std::string& object) const {
        List flags =
            List{"-I", home_ / "include", "-DPRIMER_EMULATOR"} + arguments_.preprocessorFlags;
        const auto given = [&](const char* flag) {
            return std::count(flags.begin(), flags.end(), flag) > 0;
        };
        if (given("-MD") || given("-MMD")) {
            if (!given("-MF"))
                flags = flags + List{"-MF", fs::path(object).replace_extension(".d")};
            if (!given("-MT")) flags = flags + List{"-MT", object};
        }
        return flags;
    }

    List dependencyOutput() const {
        return arguments_.output.empty() ? List{} : List{"-o", arguments_.output};
    }

    bool watched() const { return arguments_.check || arguments_.profile; }

    // ThreadSanitizer's instrumentation reports every load and store. Its runtime is not linked:
    // runtime/hooks.cpp takes the calls.
    List instrumentation() const {
        List flags{"-fsanitize=thread"};
        if (isClang_) {
            flags = flags + List{"-mllvm", "-tsan-instrument-read-before-write",
                                 "-mllvm", "-tsan-distinguish-volatile",
                                 "-mllvm", "-tsan-instrument-func-entry-exit=0"};
        } else {
            flags.emplace_back("-Wno-attributes");
            if (seesVolatile_) {
                flags = flags + List{"--param=tsan-distinguish-volatile=1",
                                     "--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan"};
            }
        }
        // Unoptimised code keeps every access on its own line, and branches in the source's order.
        if (watched()) flags.emplace_back("-O0");
        if (arguments_.check) flags.emplace_back("-fsanitize=bounds");
        if (arguments_.check && isClang_) flags.emplace_back("-fno-sanitize=local-bounds");
        if (arguments_.profile)
            flags.emplace_back(isClang_ ? "-fsanitize-coverage=trace-pc,no-prune,bb"
                                        : "-fsanitize-coverage=trace-pc");
        return flags;
    }

    // Compilers copy structs with memcpy, which they leave to the sanitizer's runtime to watch.
    void redirectMemoryFunctions(const std::string& object) const {
        step({chooseObjcopy(), "--redefine-sym=memcpy=primerWatchedCopy",
              "--redefine-sym=memmove=primerWatchedMove", "--redefine-sym=memset=primerWatchedFill",
              object});
    }

    void compileHost(const std::string& source, const std::string& object, bool isC) const {
        const List language = isC ? List{"-x", "c"} : List{"-std=" + arguments_.standard};
        const List command = compilerWith(language) + preprocessorFlags(object);
        if (arguments_.dependenciesOnly) {
            step(command + List{source} + dependencyOutput());
            return;
        }
        step(command + (arguments_.check ? instrumentation() : List{}) +
             List{"-c", source, "-o", object});
        if (arguments_.check) redirectMemoryFunctions(object);
    }

    void compileCuda(const std::string& source, const std::string& object) const {
        const List compiler = compilerWith({"-std=" + arguments_.standard});
        List preprocess = compiler + preprocessorFlags(object) +
                          List{"-E", "-D__CUDACC__", "-include", home_ / "include/cuda_runtime.h"};
        if (arguments_.check) preprocess.emplace_back("-DPRIMER_EMULATOR_CHECK");
        if (arguments_.profile) preprocess.emplace_back("-DPRIMER_EMULATOR_PROFILE");
        preprocess = preprocess + List{"-x", "c++", source};
        if (arguments_.dependenciesOnly) {
            step(preprocess + dependencyOutput());
            return;
        }

        const std::string plain = scratch_ / "plain.ii";
        step(preprocess + List{"-o", plain});
        const Rewritten rewritten = rewrite(contentOf(plain), watched() && !isClang_);
        if (!(std::ofstream(plain, std::ios::binary) << rewritten.source << std::flush)) {
            throw std::runtime_error("cannot write " + plain);
        }
        warnOfCudaArch(rewritten.userFiles);
        if (rewritten.usesVolatile && !seesVolatile_) {
            throw SourceError(
                source +
                ": error: the emulator needs g++ 11 or clang++ for volatile in device code");
        }

        const bool instrument = watched() || rewritten.usesVolatile;
        // After preprocessing, clang takes the brackets that macros leave for mistakes.
        step(compiler +
             (isClang_ ? List{"-Wno-parentheses-equality", "-Wno-unused-command-line-argument"}
                       : List{}) +
             (instrument ? instrumentation() : List{}) + List{"-c", plain, "-o", object});
        if (watched()) redirectMemoryFunctions(object);
    }

    void warnOfCudaArch(const List& files) const {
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
    std::string compiler_;
    bool isClang_ = false;
    bool seesVolatile_ = false;
    bool needsFilesystemLibrary_ = false;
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
