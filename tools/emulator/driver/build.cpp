// Compiles each input, then links them or makes a library.
#include <optional>

#include "app/output.hpp"
#include "driver/commands.hpp"
#include "driver/cuda_file.hpp"
#include "support/installation.hpp"

namespace primer::emulator {
namespace {

namespace fs = std::filesystem;

enum class Language { Cuda, Cpp, C, None };

Language languageOf(const std::string& input, const std::string& chosen) {
    const std::string type = fs::path(input).extension();
    const bool isBuilt =
        input[0] == '-' || isOneOf(type, {".o", ".obj", ".a", ".so"}) || contains(input, ".so.");
    if (!chosen.empty() && !isBuilt)
        return chosen == "cu" ? Language::Cuda : chosen == "c" ? Language::C : Language::Cpp;
    if (isOneOf(type, {".cu", ".CU"})) return Language::Cuda;
    if (isOneOf(type, {".cc", ".cpp", ".cxx"})) return Language::Cpp;
    return type == ".c" ? Language::C : Language::None;
}

// Unlike a Makefile, it has only lines of `target: files`, and no recipes or variables.
bool holdsOnlyDependencies(const std::filesystem::path&, std::string_view firstBytes) {
    bool isContinued = false;
    bool hasRule = false;
    // The last line may have been cut short.
    for (const std::string& line : linesOf(firstBytes.substr(0, firstBytes.rfind('\n') + 1))) {
        if (line.empty()) continue;
        const bool isRule = line[0] != '\t' && contains(line + ' ', ": ");
        if (!isRule && !isContinued) return false;
        hasRule = true;
        isContinued = line.back() == '\\';
    }
    return hasRule;
}

// Tells what an earlier build made, and may be replaced, from someone's own file.
app::FileKind kindOf(Product product) {
    switch (product) {
    case Product::Dependencies:
        return {"a list of dependencies", holdsOnlyDependencies};
    case Product::PreprocessedText:
        return app::kindBySignature("the preprocessor's output", {"# 0 \"", "# 1 \""});
    case Product::Archive:
        return app::kindBySignature("a library", {"!<arch>"});
    default:  // with -flto, clang's objects are bitcode
        return app::kindBySignature("a program or an object", {"\177ELF", "BC\xc0\xde"});
    }
}

[[noreturn]] void refusePrebuilt(const std::string& file) {
    throw std::runtime_error("the emulator does not support prebuilt GPU binaries, such as " +
                             file + ". Build it from its .cu files with cpu-nvcc.");
}

void letReadersRun(const fs::path& program) {
    if (!fs::is_regular_file(program)) return;
    const auto readers = static_cast<unsigned>(fs::status(program).permissions()) & 0444U;
    std::error_code hasNoModes;
    fs::permissions(program, static_cast<fs::perms>(readers >> 2), fs::perm_options::add,
                    hasNoModes);
}

class Builder {
public:
    explicit Builder(const Arguments& arguments) : arguments_(arguments), tools_(arguments) {}

    int run() {
        requireSafeOutputs();
        if (arguments_.product == Product::DeviceLink) {
            // Device code is linked along with the host's, so this object has nothing to hold.
            tools_.step({tools_.compiler, "-c", "-x", "c", "/dev/null", "-o", wholeOutput()});
            return 0;
        }
        Words built;
        for (const std::string& input : arguments_.inputs) {
            const Language language = languageOf(input, arguments_.language);
            built.push_back(language == Language::None ? input : objectFor(input, built.size()));
            if (language != Language::None) translate(input, language, built.back());
        }
        if (arguments_.product == Product::Archive) archive(built);
        return arguments_.product == Product::Program ? linkAndRun(built) : 0;
    }

private:
    std::string inOutputFolder(const std::string& name) const {
        return fs::path(arguments_.outputFolder) / name;
    }

    std::string outputOr(const std::string& name) const {
        return arguments_.output.empty() ? inOutputFolder(name) : arguments_.output;
    }

    // The one file that all the inputs go into.
    std::string wholeOutput() const {
        if (arguments_.product == Product::DeviceLink) return outputOr("a_dlink.o");
        return outputOr(arguments_.product == Product::Archive ? "a.a" : "a.out");
    }

    void requireSafeOutputs() const {
        const std::vector<fs::path> inputs(arguments_.inputs.begin(), arguments_.inputs.end());
        const auto require = [&](const std::string& file, Product product) {
            if (!file.empty() && file != "-") app::requireSafeOutput(file, kindOf(product), inputs);
        };
        const Product product = arguments_.product;
        require(product > Product::Objects ? wholeOutput() : arguments_.output, product);
        if (product == Product::Dependencies) require(arguments_.dependencyFile, product);
        if (product < Product::Objects) return;
        for (const std::string& input : arguments_.inputs) {
            if (languageOf(input, arguments_.language) == Language::None) continue;
            const std::string object = objectFor(input, 0);
            if (product == Product::Objects) require(object, product);
            require(tools_.dependencyFileFor(object), Product::Dependencies);
        }
    }

    std::string objectFor(const fs::path& source, size_t number) const {
        const std::string name = source.stem().string() + ".o";
        if (arguments_.product < Product::Objects) return inOutputFolder(name);
        if (arguments_.product == Product::Objects) return outputOr(name);
        return tools_.scratch / (std::to_string(number) + "-" + name);
    }

    void translate(const std::string& source, Language language, const std::string& object) {
        if (arguments_.product < Product::Objects) {
            preprocessOnly(source, language, object);
        } else if (language == Language::Cuda) {
            compileCuda(clang(), source, object);
        } else {
            compileHost(source, language, object);
        }
    }

    // A build with no .cu file needs no clang.
    const Clang& clang() { return clang_ ? *clang_ : clang_.emplace(tools_); }

    Words hostCompilerFor(Language language) const {
        return Words{tools_.compiler} + tools_.hostDefaults() +
               (language == Language::C ? Words{"-x", "c"}
                                        : Words{"-x", "c++", "-std=" + arguments_.standard}) +
               arguments_.compilerFlags + tools_.preprocessorFlags();
    }

    // As under nvcc, -E shows the device's text.
    void preprocessOnly(const std::string& source, Language language, const std::string& object) {
        const bool showsText = arguments_.product == Product::PreprocessedText;
        Words command =
            language == Language::Cuda
                ? clang().withRuntimeHeader(showsText ? clang().forDevice() : clang().forHost())
                : hostCompilerFor(language);
        command.emplace_back("-E");
        if (!showsText)
            command = command + tools_.dependencyFlags(object, arguments_.dependencyFile);
        tools_.step(command + Words{source} +
                    (arguments_.output.empty() ? Words{} : Words{"-o", arguments_.output}));
    }

    void compileHost(const std::string& source, Language language,
                     const std::string& object) const {
        const bool isWatched = arguments_.check && arguments_.watchesHost();
        const Words command = hostCompilerFor(language) +
                              tools_.dependencyFlags(object, tools_.dependencyFileFor(object)) +
                              (isWatched ? instrumentationFlags(tools_.gccVersion) : Words{}) +
                              Words{"-c", source, "-o", object};
        try {
            tools_.step(command);
        } catch (const BuildError&) {
            throw BuildError(adviceOn(tools_.capture(command).err));
        }
        // An object of plain C++ may go into a program that does not have the emulator.
        if (isWatched) tools_.redirectLibraryCalls(object, true);
    }

    // So only now does a host clock get redirected, in a copy of each object that uses one.
    Words withClocksRedirected(Words built) const {
        for (size_t i = 0; i < built.size(); ++i) {
            const fs::path file = built[i];
            const std::string content =
                isOneOf(file.extension().string(), {".o", ".a"}) ? contentOf(file) : "";
            if (!usesHostClock(content) || startsWith(content, "!<thin>")) continue;
            built[i] =
                tools_.scratchFile(fill("linked-{0}-{1}", i, file.filename().string()), content);
            tools_.redirectLibraryCalls(built[i], false);
        }
        return built;
    }

    void archive(const Words& built) const {
        const std::string library = tools_.scratch / "library.a";
        Words command{"ar", "rcs", library};
        for (const std::string& input : built) {
            if (input[0] != '-') command.push_back(input);
        }
        tools_.step(command);
        app::writeFile(wholeOutput(), contentOf(library));
    }

    // A process must have one emulator. So a program has its own copy only if no library that it
    // links or may load has kernels.
    bool needsSharedEmulator(const Words& built) const {
        bool isNeeded = arguments_.shared || arguments_.runtime == "shared";
        for (const std::string& input : built) {
            Words files = input[0] == '-' ? Words{} : Words{input};
            for (const std::string& flag : arguments_.linkerFlags) {
                if (startsWith(input, "-l") && startsWith(flag, "-L"))
                    files.push_back(fill("{0}/lib{1}.so", flag.substr(2), input.substr(2)));
            }
            for (const std::string& file : files) {
                const std::string content = contentOf(file);
                if (contains(content, "\x50\xed\x55\xba\x01")) refusePrebuilt(file);
                isNeeded = isNeeded || contains(content, "libprimer_emulator.so") ||
                           (!contains(file, ".so") && contains(content, "dlopen"));
            }
        }
        return isNeeded;
    }

    // Our folder of libraries comes first, so this libcudart_static is the emulator.
    Words emulatorFlags(const Words& built) const {
        const std::string shared = support::emulatorFolder() / "libprimer_emulator.so";
        return (needsSharedEmulator(built) ? Words{shared} : Words{}) +
               flagsIf(arguments_.shared, "-shared") +
               splitAtSpaces("-Wl,--push-state,-Bstatic -lcudart_static -Wl,--pop-state");
    }

    int linkAndRun(const Words& built) const {
        const std::string linked = tools_.scratch / "program";
        const fs::path home = arguments_.calledAsNvcc ? toolkitFolder() : support::emulatorFolder();
        const Words flags = Words{"-o", linked, "-L" + (home / "lib64").string()} +
                            arguments_.compilerFlags + arguments_.linkerFlags +
                            withClocksRedirected(built) + emulatorFlags(built) +
                            flagsIf(tools_.gccVersion == 8, "-lstdc++fs") +
                            Words{"-lstdc++", "-lm", "-ldl", "-pthread"};
        // gold takes less than half the time. If it is missing or has anything to say, the usual
        // linker decides.
        const support::Outcome quick =
            tools_.capture(Words{tools_.compiler, "-fuse-ld=gold"} + flags);
        if (!quick.succeeded() || !quick.out.empty() || !quick.err.empty())
            tools_.step(Words{tools_.compiler} + flags);
        const std::string program = wholeOutput();
        app::writeFile(program, contentOf(linked));
        letReadersRun(program);
        if (!arguments_.run) return 0;
        return support::runAttached(Words{fs::absolute(program)} + arguments_.runArguments);
    }

    const Arguments& arguments_;
    Toolchain tools_;
    std::optional<Clang> clang_;
};

void requireSoundFiles(const Arguments& arguments) {
    size_t files = 0;
    for (const std::string& input : arguments.inputs) {
        if (input[0] == '-') continue;
        ++files;
        if (!fs::is_regular_file(input)) throw ArgumentError("there is no file " + input);
        if (isOneOf(fs::path(input).extension().string(), {".ptx", ".cubin", ".fatbin"}))
            refusePrebuilt(input);
    }
    if (files == 0) throw ArgumentError("no input files (see --help)");
    if (arguments.product <= Product::Objects && !arguments.output.empty() && files > 1)
        throw ArgumentError("-c with -o takes one source file, and so do -E and -M");
    if (!arguments.outputFolder.empty() && arguments.product >= Product::Objects &&
        !fs::is_directory(arguments.outputFolder))
        throw ArgumentError("there is no folder " + arguments.outputFolder + " for -odir");
}

}  // namespace

int build(const Arguments& arguments) {
    requireSoundFiles(arguments);
    return Builder(arguments).run();
}

void prepare() {
    for (const char* flags : {"", "--check", "--profile", "--check -include thrust/device_vector.h",
                              "--check -include cub/cub.cuh"}) {
        const Arguments arguments = parseArguments(splitAtSpaces(flags));
        const Toolchain tools(arguments);
        compileCuda(Clang(tools), tools.scratchFile("empty.cu", ""), tools.scratch / "empty.o");
    }
}

}  // namespace primer::emulator
