// Every option of cpu-nvcc, and what it does.
#include "driver/arguments.hpp"
#include "support/installation.hpp"

namespace primer::emulator {
namespace {

using Value = const std::string&;
using Action = std::function<void(Value)>;

template <typename Setting, typename Choice>
Action set(Setting& setting, Choice choice) {
    return [&setting, choice](Value) { setting = choice; };
}

Action store(std::string& setting) {
    return [&setting](Value value) { setting = value; };
}

template <typename Setting>
Action storeTruth(Setting& setting) {
    return [&setting](Value value) {
        if (!isOneOf(value, {"true", "false", "1", "0"}))
            throw ArgumentError("expected true or false, not '" + value + "'");
        setting = isOneOf(value, {"true", "1"});
    };
}

Action add(Words& flags, const char* flag) {
    return [&flags, flag](Value) { flags.emplace_back(flag); };
}

// nvcc gives these to a shell, so -Xcompiler "-Wall,-fopenmp -g" is three flags.
Action addWords(Words& flags, const char* prefix = "") {
    return [&flags, prefix](Value list) {
        for (const std::string& word : splitAtSpaces(app::join(splitAtCommas(list), " ")))
            flags.push_back(prefix + word);
    };
}

Action addItems(Words& flags, const char* prefix) {
    return [&flags, prefix](Value list) {
        // A path that exists is no list, even if it has a comma.
        std::error_code ignored;
        const bool isPath = std::filesystem::exists(list, ignored);
        for (const std::string& item : isPath ? Words{list} : splitAtCommas(list)) {
            // The emulator's headers come first already, and -isystem would move them back.
            if (!std::filesystem::equivalent(item, support::emulatorFolder() / "include", ignored))
                flags.push_back(prefix + item);
        }
    };
}

void addLibraries(Words& inputs, Value list) {
    for (const std::string& name : splitAtCommas(list)) {
        for (const char* prefix : {"cufft", "cusparse", "cusolver", "cudnn", "cutensor", "cupti",
                                   "npp", "nccl", "nvrtc", "nvjpeg", "nvidia-ml"}) {
            if (startsWith(name, prefix))
                throw ArgumentError("the emulator does not support the library " + name);
        }
        // The emulator stands in for these, and every program links it.
        if (!isOneOf(name.substr(0, name.find("_static")),
                     {"cuda", "cudart", "cudadevrt", "culibos", "cublas", "cublasLt", "curand",
                      "nvToolsExt"}))
            inputs.push_back("-l" + name);
    }
}

void refuseGpuCode(Value name) {
    throw ArgumentError("the emulator does not support " + name + ": it makes no code for a GPU");
}

void require64Bits(Value bits) {
    if (bits != "64") throw ArgumentError("the emulator builds only for 64 bits (-m64)");
}

}  // namespace

std::vector<Option> optionsFor(Arguments& to) {
    const auto make = [&to](
                          Product product, Action also = [](Value) {}) -> Action {
        return [&to, product, also](Value value) {
            to.product = std::min(to.product, product);
            also(value);
        };
    };
    const auto chooseStream = [&to](Value kind) {
        if (kind == "per-thread")
            to.preprocessorFlags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
    };
    return {
        {"--check", set(to.check, true)},
        {"--keep-going", set(to.keepGoing, true)},
        {"--profile", set(to.profile, true)},
        {"--precompile VALUE", store(to.firstHeader)},
        {"--prepare", set(to.prepare, true)},
        {"-h --help", set(to.help, true)},
        {"-V --version", set(to.version, true)},
        {"-v --verbose", set(to.verbose, true)},
        {"-arch-ls --list-gpu-arch", set(to.architecturesToList, "compute")},
        {"-code-ls --list-gpu-code", set(to.architecturesToList, "sm")},

        // What is made
        {"-o --output-file VALUE", store(to.output)},
        {"-odir --output-directory VALUE", store(to.outputFolder)},
        {"-E --preprocess", make(Product::PreprocessedText)},
        {"-c --compile -dw --device-w", make(Product::Objects)},
        {"-dc --device-c", make(Product::Objects, set(to.relocatable, true))},
        {"-dlink --device-link", make(Product::DeviceLink)},
        {"-lib", make(Product::Archive)},
        {"-shared", set(to.shared, true)},
        {"-run", set(to.run, true)},
        {"-run-args VALUE", addWords(to.runArguments)},
        {"-ptx -cubin -fatbin -cuda -optix-ir -ltoir", refuseGpuCode},

        // The preprocessor
        {"-I --include-path VALUE", addItems(to.preprocessorFlags, "-I")},
        {"-D --define-macro VALUE", addItems(to.preprocessorFlags, "-D")},
        {"-U --undefine-macro VALUE", addItems(to.preprocessorFlags, "-U")},
        {"-isystem --system-include VALUE", addItems(to.preprocessorFlags, "-isystem")},
        {"-include --pre-include VALUE", addItems(to.preprocessorFlags, "-include")},
        {"-default-stream VALUE", chooseStream},
        {"-M --generate-dependencies", make(Product::Dependencies, add(to.dependencyFlags, "-M"))},
        {"-MM --generate-nonsystem-dependencies",
         make(Product::Dependencies, add(to.dependencyFlags, "-MM"))},
        {"-MD --generate-dependencies-with-compile", add(to.dependencyFlags, "-MD")},
        {"-MMD --generate-nonsystem-dependencies-with-compile", add(to.dependencyFlags, "-MMD")},
        {"-MP --generate-dependency-targets", add(to.dependencyFlags, "-MP")},
        {"-MF --dependency-output VALUE", store(to.dependencyFile)},
        {"-MT --dependency-target-name VALUE", store(to.dependencyTarget)},

        // The language and the host's compiler
        {"-x VALUE", store(to.language)},
        {"-std VALUE", store(to.standard)},
        {"-O --optimize VALUE", store(to.optimisation)},
        {"-m --machine VALUE", require64Bits},
        {"-w --disable-warnings", set(to.quiet, true)},
        {"-expt-relaxed-constexpr", set(to.relaxedConstexpr, true)},
        {"-ccbin --compiler-bindir VALUE", store(to.compiler)},
        {"-Xcompiler --compiler-options VALUE", addWords(to.compilerFlags)},
        {"-ftemplate-depth VALUE", addWords(to.compilerFlags, "-ftemplate-depth=")},
        {"-g --debug", add(to.compilerFlags, "-g")},
        {"-pg", add(to.compilerFlags, "-pg")},
        {"-Wno-deprecated-declarations", add(to.compilerFlags, "-Wno-deprecated-declarations")},
        {"-forward-unknown-to-host-compiler -forward-unknown-to-host-linker "
         "-forward-unknown-opts",
         set(to.forwardsUnknown, true)},

        // Device code
        {"-G --device-debug", set(to.debug, true)},
        {"-arch --gpu-architecture VALUE", [&to](Value name) { to.targets.insert(name); }},
        {"-gencode --generate-code VALUE",
         [&to](Value list) { to.targets.insert(between(list, "arch=", ",")); }},
        {"-rdc --relocatable-device-code VALUE", storeTruth(to.relocatable)},
        {"-use_fast_math", set(to.fastMath, true)},
        {"-fmad VALUE", storeTruth(to.fusesMultiplyAdds)},
        {"-ftz VALUE", storeTruth(to.flushing)},
        {"-prec-div VALUE", storeTruth(to.preciseDivision)},
        {"-prec-sqrt VALUE", storeTruth(to.preciseRoots)},

        // The linker
        {"-l --library VALUE", [&to](Value list) { addLibraries(to.inputs, list); }},
        {"-cudart VALUE", store(to.runtime)},
        {"-L --library-path VALUE", addItems(to.linkerFlags, "-L")},
        {"-Xlinker --linker-options VALUE", addWords(to.linkerFlags, "-Wl,")},

        // The rest do nothing. These tune code for a real GPU.
        {"-lineinfo --generate-line-info -restrict -dlto --dlink-time-opt -lto "
         "-extra-device-vectorization -no-compress -src-in-ptx --source-in-ptx "
         "-keep-device-functions -res-usage --resource-usage"},
        {"-code --gpu-code -Xptxas --ptxas-options -Xnvlink --nvlink-options -Xfatbin -Xcicc "
         "-maxrregcount -dopt -Ofc --Ofast-compile -compress-mode VALUE"},
        // The emulator always behaves as these ask.
        {"-link -m64 -extended-lambda -expt-extended-lambda -allow-unsupported-compiler -nodlink "
         "--no-device-link"},
        {"-cudadevrt -static-global-template-stub -device-entity-has-hidden-visibility "
         "VALUE"},
        // These are about nvcc's own messages.
        {"-Wno-deprecated-gpu-targets -Wreorder -Wdefault-stream-launch -Wmissing-launch-bounds "
         "-Wext-lambda-captures-this -err-no --display-error-number -no-err-no "
         "--no-display-error-number"},
        {"-Werror -diag-suppress -diag-warn -diag-error -opt-info --optimization-info "
         "-ftemplate-backtrace-limit -Xcudafe VALUE"},
        // These are about how nvcc runs its own steps.
        {"-keep -save-temps -objtemp --objdir-as-tempdir -use-local-env"},
        {"-keep-dir -split-compile -time -t --threads VALUE"},
    };
}

}  // namespace primer::emulator
