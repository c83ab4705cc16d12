#include "driver/arguments.hpp"

#include <algorithm>
#include <initializer_list>
#include <sstream>
#include <string_view>

namespace primer::emulator {
namespace {

using Names = std::initializer_list<std::string_view>;

class Reader {
public:
    explicit Reader(const Words& words) : words_(words) {}

    bool done() const { return next_ == words_.size(); }
    const std::string& take() { return words_[next_++]; }
    const std::string& value() const { return value_; }

    bool flag(Names names) {
        if (std::find(names.begin(), names.end(), words_[next_]) == names.end()) return false;
        value_ = take();
        return true;
    }

    // Takes "-name value" and "-name=value", and "-Nvalue" for one-letter names.
    bool option(Names names) {
        const std::string& word = words_[next_];
        for (const std::string_view name : names) {
            if (word.compare(0, name.size(), name) != 0) continue;
            const std::string rest = word.substr(name.size());
            if (!rest.empty() && rest[0] != '=' && name.size() > 2) continue;
            take();
            if (rest.empty() && done()) throw ArgumentError(word + " needs a value");
            value_ = rest.empty() ? take() : rest.substr(rest[0] == '=' ? 1 : 0);
            return true;
        }
        return false;
    }

private:
    const Words& words_;
    size_t next_ = 0;
    std::string value_;
};

// nvcc takes lists, as in -Xcompiler "-Wall,-fopenmp -g" or -lm,pthread.
void appendEach(Words& list, const std::string& prefix, std::string values) {
    std::replace(values.begin(), values.end(), ',', ' ');
    std::istringstream items(values);
    for (std::string item; items >> item;) list.push_back(prefix + item);
}

void addLibraries(Arguments& arguments, const std::string& names) {
    Words libraries;
    appendEach(libraries, "", names);
    for (const std::string& name : libraries) {
        if (name == "cuda" || name == "cudart" || name == "cudart_static" || name == "cudadevrt")
            continue;
        for (const char* prefix :
             {"cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn", "npp", "nccl"}) {
            if (name.rfind(prefix, 0) == 0)
                throw ArgumentError("the emulator does not support the library " + name);
        }
        arguments.inputs.push_back("-l" + name);
    }
}

// These tune code for a real GPU.
bool skipGpuFlag(Reader& in) {
    return in.flag({"-lineinfo", "--generate-line-info", "-m64", "-use_fast_math",
                    "--use_fast_math", "-Wno-deprecated-gpu-targets",
                    "--Wno-deprecated-gpu-targets", "--extended-lambda", "-extended-lambda",
                    "--expt-extended-lambda", "-res-usage", "--resource-usage",
                    "-allow-unsupported-compiler", "--allow-unsupported-compiler",
                    "-forward-unknown-to-host-compiler", "-link", "--link"}) ||
           in.option({"-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode",
                      "--generate-code", "-Xptxas", "--ptxas-options", "-Xcudafe", "-maxrregcount",
                      "--maxrregcount", "-rdc", "--relocatable-device-code", "-cudart", "--cudart",
                      "-fmad", "--fmad", "-ftz", "--ftz", "-prec-div", "--prec-div", "-prec-sqrt",
                      "--prec-sqrt", "--threads", "--machine", "-diag-suppress", "--diag-suppress",
                      "-Werror", "--Werror",
                      // Kernels are optimised whatever -O says, as under nvcc. -G turns that off.
                      "-O", "--optimize"});
}

bool readSwitch(Reader& in, Arguments& arguments) {
    const auto sets = [&](Names names, bool& setting) {
        return in.flag(names) && (setting = true);
    };
    return sets({"--check"}, arguments.check) || sets({"--profile"}, arguments.profile) ||
           sets({"--keep-going"}, arguments.keepGoing) ||
           sets({"-c", "--compile", "-dc", "--device-c"}, arguments.compileOnly) ||
           sets({"-G", "--device-debug"}, arguments.debug) ||
           sets({"--expt-relaxed-constexpr", "-expt-relaxed-constexpr"},
                arguments.relaxedConstexpr) ||
           sets({"-run", "--run"}, arguments.run) ||
           sets({"-w", "--disable-warnings"}, arguments.quiet) ||
           sets({"-v", "--verbose"}, arguments.verbose) || sets({"-h", "--help"}, arguments.help) ||
           sets({"-V", "--version"}, arguments.version);
}

bool readPreprocessorFlag(Reader& in, Arguments& arguments) {
    const auto pass = [&](Names names) {
        if (!in.option(names)) return false;
        arguments.preprocessorFlags.insert(arguments.preprocessorFlags.end(),
                                           {std::string(*names.begin()), in.value()});
        return true;
    };
    if (in.flag({"-M", "-MM", "-MD", "-MMD", "-MP"})) {
        arguments.dependenciesOnly =
            arguments.dependenciesOnly || in.value() == "-M" || in.value() == "-MM";
        arguments.preprocessorFlags.push_back(in.value());
        return true;
    }
    return pass({"-I", "--include-path"}) || pass({"-D", "--define-macro"}) ||
           pass({"-U", "--undefine-macro"}) || pass({"-isystem"}) ||
           pass({"-include", "--pre-include"}) || pass({"-MF"}) || pass({"-MT"});
}

void readOne(Reader& in, Arguments& arguments) {
    if (in.flag({"-O"}) || skipGpuFlag(in) || readSwitch(in, arguments) ||
        readPreprocessorFlag(in, arguments))
        return;
    if (in.flag({"-g", "--debug"})) {
        arguments.compilerFlags.emplace_back("-g");
    } else if (in.flag({"-Wno-cuda-arch"})) {
        arguments.warnOfCudaArch = false;
    } else if (in.flag({"-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "-dlink", "-shared",
                        "--shared", "-lib"})) {
        throw ArgumentError("the emulator does not support " + in.value() +
                            ": it builds objects and programs");
    } else if (in.option({"-default-stream", "--default-stream"})) {
        if (in.value() == "per-thread")
            arguments.preprocessorFlags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
    } else if (in.option({"-std", "--std"})) {
        arguments.standard = in.value();
    } else if (in.option({"-ccbin", "--compiler-bindir"})) {
        arguments.compiler = in.value();
    } else if (in.option({"-Xcompiler", "--compiler-options"})) {
        appendEach(arguments.compilerFlags, "", in.value());
    } else if (in.option({"-Xlinker", "--linker-options"})) {
        appendEach(arguments.linkerFlags, "-Wl,", in.value());
    } else if (in.option({"-o", "--output-file"})) {
        arguments.output = in.value();
    } else if (in.option({"-x", "--x"})) {
        arguments.everySourceIsCuda = in.value() == "cu";
    } else if (in.option({"-L", "--library-path"})) {
        arguments.linkerFlags.push_back("-L" + in.value());
    } else if (in.option({"-l", "--library"})) {
        addLibraries(arguments, in.value());
    } else {
        const std::string& word = in.take();
        if (word.empty() || word[0] == '-') {
            throw ArgumentError("unknown option '" + word +
                                "'; give the host compiler's options with -Xcompiler");
        }
        arguments.inputs.push_back(word);
    }
}

}  // namespace

Arguments parseArguments(const Words& words) {
    Arguments arguments;
    for (Reader in(words); !in.done();) readOne(in, arguments);
    if (arguments.keepGoing && !arguments.check) throw ArgumentError("--keep-going needs --check");
    return arguments;
}

}  // namespace primer::emulator
