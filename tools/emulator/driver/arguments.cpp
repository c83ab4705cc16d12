#include "driver/arguments.hpp"

#include <filesystem>
#include <fstream>
#include <iterator>

#include "driver/ignored_options.hpp"
#include "driver/text.hpp"
#include "support/installation.hpp"

namespace primer::emulator {
namespace {

using Names = OptionReader::Names;

Words withOptionsFilesRead(const Words& words, int depth = 0) {
    Words all;
    for (OptionReader in(words); !in.done();) {
        if (!in.option({"--options-file", "-optf"})) {
            all.push_back(in.take());
            continue;
        }
        for (const std::string& name : in.values()) {
            std::ifstream file(name);
            if (!file || std::filesystem::is_directory(name))
                throw ArgumentError("cannot read the options file " + name);
            if (depth == 16) throw ArgumentError("the options file " + name + " includes itself");
            const std::string text(std::istreambuf_iterator<char>(file), {});
            all = all + withOptionsFilesRead(splitAtSpaces(text), depth + 1);
        }
    }
    return all;
}

// nvcc gives these to a shell, so -Xcompiler "-Wall,-fopenmp -g" is three flags.
void appendEach(Words& list, const std::string& prefix, const OptionReader& in) {
    for (const std::string& item : in.values()) {
        for (const std::string& word : splitAtSpaces(item)) list.push_back(prefix + word);
    }
}

// A path that exists is no list, even if it has a comma.
Words pathsIn(const OptionReader& in) {
    std::error_code ignored;
    return std::filesystem::exists(in.value(), ignored) ? Words{in.value()} : in.values();
}

void addLibrary(Arguments& arguments, const std::string& name) {
    for (const std::string emulated :
         {"cuda", "cudart", "cudadevrt", "culibos", "cublas", "cublasLt", "curand", "nvToolsExt"}) {
        if (name == emulated || name == emulated + "_static") return;
    }
    for (const char* prefix : {"cufft", "cusparse", "cusolver", "cudnn", "cutensor", "cupti", "npp",
                               "nccl", "nvrtc", "nvjpeg", "nvidia-ml"}) {
        if (name.rfind(prefix, 0) == 0)
            throw ArgumentError("the emulator does not support the library " + name);
    }
    arguments.inputs.push_back("-l" + name);
}

bool readSwitch(OptionReader& in, Arguments& arguments) {
    const auto sets = [&](Names names, bool& setting) {
        return in.flag(names) && (setting = true);
    };
    return sets({"--check"}, arguments.check) || sets({"--profile"}, arguments.profile) ||
           sets({"--keep-going"}, arguments.keepGoing) ||
           sets({"-G", "--device-debug"}, arguments.debug) ||
           sets({"--expt-relaxed-constexpr", "-expt-relaxed-constexpr"},
                arguments.relaxedConstexpr) ||
           sets({"-shared", "--shared"}, arguments.shared) ||
           sets({"-run", "--run"}, arguments.run) ||
           sets({"-w", "--disable-warnings"}, arguments.quiet) ||
           sets({"-v", "--verbose"}, arguments.verbose) || sets({"-h", "--help"}, arguments.help) ||
           sets({"-V", "--version"}, arguments.version);
}

bool readArithmetic(OptionReader& in, Arguments& arguments) {
    const auto sets = [&](Names names, auto& setting) {
        if (!in.option(names)) return false;
        if (!isOneOf(in.value(), {"true", "false", "1", "0"}))
            throw ArgumentError(std::string(*names.begin()) + " takes true or false");
        setting = isOneOf(in.value(), {"true", "1"});
        return true;
    };
    return (in.flag({"--use_fast_math", "-use_fast_math"}) && (arguments.fastMath = true)) ||
           sets({"--fmad", "-fmad"}, arguments.fusesMultiplyAdds) ||
           sets({"--ftz", "-ftz"}, arguments.flushing) ||
           sets({"--prec-div", "-prec-div"}, arguments.preciseDivision) ||
           sets({"--prec-sqrt", "-prec-sqrt"}, arguments.preciseRoots);
}

bool readText(OptionReader& in, Arguments& arguments) {
    const auto sets = [&](Names names, std::string& setting) {
        if (!in.option(names)) return false;
        setting = in.value();
        return true;
    };
    return sets({"-std", "--std"}, arguments.standard) ||
           sets({"-ccbin", "--compiler-bindir"}, arguments.compiler) ||
           sets({"-MF", "--dependency-output"}, arguments.dependencyFile) ||
           sets({"-MT", "--dependency-target-name"}, arguments.dependencyTarget) ||
           sets({"-odir", "--output-directory"}, arguments.outputFolder) ||
           sets({"-o", "--output-file"}, arguments.output) ||
           sets({"-x", "--x"}, arguments.language);
}

bool readProduct(OptionReader& in, Arguments& arguments) {
    const auto asksFor = [&](Names names, Product product) {
        if (!in.flag(names)) return false;
        arguments.product = std::min(arguments.product, product);
        return true;
    };
    if (in.flag({"-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin", "-cuda", "--cuda",
                 "-optix-ir", "--optix-ir", "-ltoir", "--ltoir"})) {
        throw ArgumentError("the emulator does not support " + in.value() +
                            ": it makes no code for a GPU");
    }
    if (in.option({"-rdc", "--relocatable-device-code"})) {
        arguments.relocatable = in.value() == "true";
        return true;
    }
    if (asksFor({"-dc", "--device-c"}, Product::Objects)) {
        arguments.relocatable = true;
        return true;
    }
    return asksFor({"-E", "--preprocess"}, Product::PreprocessedText) ||
           asksFor({"-c", "--compile", "-dw", "--device-w"}, Product::Objects) ||
           asksFor({"-dlink", "--device-link"}, Product::DeviceLink) ||
           asksFor({"-lib", "--lib"}, Product::Archive);
}

bool readDependencyFlag(OptionReader& in, Arguments& arguments) {
    const auto pass = [&](Names names) {
        if (!in.flag(names)) return false;
        arguments.dependencyFlags.emplace_back(*names.begin());
        return true;
    };
    if (pass({"-M", "--generate-dependencies"}) ||
        pass({"-MM", "--generate-nonsystem-dependencies"})) {
        arguments.product = Product::Dependencies;
        return true;
    }
    return pass({"-MD", "--generate-dependencies-with-compile"}) ||
           pass({"-MMD", "--generate-nonsystem-dependencies-with-compile"}) ||
           pass({"-MP", "--generate-dependency-targets"});
}

bool readPreprocessorFlag(OptionReader& in, Arguments& arguments) {
    Words& flags = arguments.preprocessorFlags;
    const auto pass = [&](Names names) {
        if (!in.option(names)) return false;
        const std::string flag(*names.begin());
        for (const std::string& value : pathsIn(in)) {
            // The emulator's headers come first already, and -isystem would move them back.
            std::error_code ignored;
            if (std::filesystem::equivalent(value, support::emulatorFolder() / "include", ignored))
                continue;
            flags.insert(flags.end(), {flag, value});
        }
        return true;
    };
    if (in.option({"-default-stream", "--default-stream"})) {
        if (in.value() == "per-thread") flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
        return true;
    }
    return pass({"-I", "--include-path"}) || pass({"-D", "--define-macro"}) ||
           pass({"-U", "--undefine-macro"}) || pass({"-isystem", "--system-include"}) ||
           pass({"-include", "--pre-include"});
}

bool readCompilerFlag(OptionReader& in, Arguments& arguments) {
    Words& flags = arguments.compilerFlags;
    if (in.flag({"-g", "--debug"})) {
        flags.emplace_back("-g");
    } else if (in.flag({"-pg"})) {
        flags.emplace_back("-pg");
    } else if (in.flag({"-Wno-deprecated-declarations", "--Wno-deprecated-declarations"})) {
        flags.emplace_back("-Wno-deprecated-declarations");
    } else if (in.option({"-ftemplate-depth", "--ftemplate-depth"})) {
        flags.push_back("-ftemplate-depth=" + in.value());
    } else if (in.option({"-Xcompiler", "--compiler-options"})) {
        appendEach(flags, "", in);
    } else if (in.numberOption("-m") || in.option({"--machine"})) {
        if (in.value() != "64") throw ArgumentError("the emulator builds only for 64 bits (-m64)");
    } else {
        return false;
    }
    return true;
}

bool readLinkerFlag(OptionReader& in, Arguments& arguments) {
    if (in.option({"-Xlinker", "--linker-options"})) {
        appendEach(arguments.linkerFlags, "-Wl,", in);
    } else if (in.option({"-L", "--library-path"})) {
        for (const std::string& path : pathsIn(in)) arguments.linkerFlags.push_back("-L" + path);
    } else if (in.option({"-l", "--library"})) {
        for (const std::string& name : in.values()) addLibrary(arguments, name);
    } else {
        return false;
    }
    return true;
}

bool readRequest(OptionReader& in, Arguments& arguments) {
    if (in.option({"-run-args", "--run-args"})) {
        appendEach(arguments.runArguments, "", in);
    } else if (in.option({"-arch", "--gpu-architecture"})) {
        arguments.targets.insert(in.value());
    } else if (in.option({"-gencode", "--generate-code"})) {
        for (const std::string& part : in.values()) {
            if (part.rfind("arch=", 0) == 0) arguments.targets.insert(part.substr(5));
        }
    } else if (in.flag({"-arch-ls", "--list-gpu-arch"})) {
        arguments.architecturesToList = "compute";
    } else if (in.flag({"-code-ls", "--list-gpu-code"})) {
        arguments.architecturesToList = "sm";
    } else {
        return false;
    }
    return true;
}

void readOptions(const Words& words, Arguments& arguments) {
    Words unknown;
    bool forwardsUnknown = false;
    for (OptionReader in(words); !in.done();) {
        // Whole names come before -l and -o, which would take -lib or -objtemp for their own.
        if (skipIgnoredOption(in) || readSwitch(in, arguments) || readProduct(in, arguments) ||
            readDependencyFlag(in, arguments) || readPreprocessorFlag(in, arguments) ||
            readCompilerFlag(in, arguments) || readRequest(in, arguments) ||
            readArithmetic(in, arguments) || readText(in, arguments) ||
            readLinkerFlag(in, arguments))
            continue;
        if (in.flag({"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler",
                     "-forward-unknown-to-host-linker", "--forward-unknown-to-host-linker",
                     "-forward-unknown-opts", "--forward-unknown-opts"})) {
            forwardsUnknown = true;
            continue;
        }
        const std::string& word = in.take();
        (word.empty() || word[0] == '-' ? unknown : arguments.inputs).push_back(word);
    }
    if (!unknown.empty() && !forwardsUnknown) {
        throw ArgumentError("unknown option '" + unknown.front() +
                            "'; give the host compiler's options with -Xcompiler");
    }
    arguments.compilerFlags = arguments.compilerFlags + unknown;
}

void requireSoundOptions(const Arguments& arguments) {
    if (arguments.keepGoing && !arguments.check) throw ArgumentError("--keep-going needs --check");
    if (!arguments.command.empty() && !arguments.inputs.empty())
        throw ArgumentError("only options may come before --as-nvcc, not " + arguments.inputs[0]);
    if (arguments.shared && arguments.product == Product::Program)
        throw ArgumentError("the emulator does not support -shared; -lib makes a static library");
    const std::string& language = arguments.language;
    if (!language.empty() && language != "cu" && language != "c++" && language != "c")
        throw ArgumentError("-x takes cu, c++ or c, not '" + language + "'");
}

}  // namespace

Arguments parseArguments(Words words) {
    Arguments arguments;
    // The script that stands in for nvcc adds this word.
    if (!words.empty() && words.front() == "--called-as-nvcc") {
        arguments.calledAsNvcc = true;
        words.erase(words.begin());
        words = splitAtSpaces(support::environmentVariable("PRIMER_NVCC_FLAGS")) + words;
    }
    if (const auto split = std::find(words.begin(), words.end(), "--as-nvcc");
        split != words.end()) {
        arguments.command.assign(split + 1, words.end());
        if (arguments.command.empty() || arguments.command[0].rfind('-', 0) == 0) {
            throw ArgumentError(
                "--as-nvcc needs a command after it, as in: cpu-nvcc --check --as-nvcc make");
        }
        words.erase(split, words.end());
        arguments.flagsForCommand = words;
    }
    readOptions(withOptionsFilesRead(words), arguments);
    // The emulator's headers need C++11.
    if (arguments.standard == "c++03") arguments.standard = "c++11";
    arguments.architecture = chooseArchitecture(arguments.targets);
    requireSoundOptions(arguments);
    return arguments;
}

}  // namespace primer::emulator
