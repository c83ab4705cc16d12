// Builds the harness, part of which is written from the lab's arguments, and an answer with it.
#include <climits>
#include <random>

#include "app/text.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/text.hpp"
#include "lab/running/program.hpp"
#include "support/installation.hpp"

namespace primer::lab {
namespace {

using Flags = std::vector<std::string>;

std::string callOf(const Lab& lab, const Stage& stage) {
    const auto passed = [&](size_t i) {
        const Argument& argument = lab.arguments[i];
        return app::format("%sstatic_cast<%s*>(all[%zu])", argument.isArray() ? "" : "*",
                           argument.type->name, i);
    };
    return stage.function + "(" + app::join(transformed(stage.parameters, passed), ", ") + ")";
}

// The definitions that files/glue.hpp declares.
std::string glueFor(const Lab& lab, uint64_t key) {
    std::string text = "#include \"glue.hpp\"\n";
    for (const Argument& argument : lab.arguments) {
        if (argument.type->header != nullptr)
            text += app::format("#include <%s>\n", argument.type->header);
    }
    // A function that is not written yet then links, and costs only its own stage's marks.
    // One that is extern "C" has the name that files/build.sh gives it.
    for (const Stage& stage : lab.stages) {
        const std::string declaration = "__attribute__((weak)) " + lab.signature(stage);
        text += declaration + ";\nnamespace inC { " + declaration + " asm(\"" + stage.function +
                ".own\"); }\n";
    }
    text += "bool harness::callLab(int stage, void* const* all) {\n";
    for (size_t i = 0; i < lab.stages.size(); ++i) {
        for (const char* scope : {"::", "inC::"}) {
            text += app::format("if (stage == %zu && &%s%s != nullptr) { %s%s; return true; }\n", i,
                                scope, lab.stages[i].function.c_str(), scope,
                                callOf(lab, lab.stages[i]).c_str());
        }
    }
    text += "return false;\n}\nconst harness::Parameter harness::kParameters[] = {\n";
    for (const Argument& argument : lab.arguments) {
        text += app::format("{harness::Memory(%d), %s},\n", static_cast<int>(argument.memory),
                            argument.isResult() ? "true" : "false");
    }
    return text + "};\nconst unsigned long long harness::kKey = " + std::to_string(key) + "U;\n";
}

bool hasRoomFor(const WorkFolder& folder, const fs::path& file) {
    if (file.is_absolute() || !file.has_filename() || file.native().size() > NAME_MAX) return false;
    fs::path reached = folder.path();
    std::error_code error;
    for (const fs::path& name : file.lexically_normal()) {
        if (app::startsWith(name.string(), ".") || fs::is_regular_file(reached, error))
            return false;
        reached /= name;
    }
    return !fs::exists(reached, error);
}

// cpu-nvcc precompiles a header of CCCL if -include names it, which saves seconds in each check.
// The target lab_headers has done that for device_vector.h, which holds most of Thrust.
std::string libraryHeaderOf(const std::string& source) {
    std::string code;
    for (const std::string_view token : tokensOf(source)) code += token;
    const bool lacksVector =
        app::contains(code, "device_vector<") && !app::contains(code, "device_vector.h");
    code.resize(std::min({code.size(), code.find("#define"), code.find("#if")}));  // may affect it
    if (app::contains(code, "#include<thrust/")) return lacksVector ? "" : "thrust/device_vector.h";
    size_t line = code.find("#include<cub/");
    if (line == std::string::npos) line = code.find("#include<cuda/");
    if (line == std::string::npos) return "";
    const size_t name = code.find('<', line) + 1;
    return code.substr(name, code.find('>', name) - name);
}

Job compileJobFor(const Harness& harness, const Flags& flags, const WorkFolder& folder) {
    Flags command = harness.gpu ? harness.gpu->nvcc : Flags{cpuNvcc()};
    command.insert(command.end(), {"-Xcompiler", "-Wunused-value", "-lineinfo"});
    command.insert(command.end(), flags.begin(), flags.end());
    Job job = compileJob(command, folder);
    job.gpu = harness.gpu ? &*harness.gpu : nullptr;
    return job;
}

// Otherwise a GPU that does not work would look like a fault in the answer.
void tryGpu(Harness& harness) {
    const Program trial(harness, "trial.cpp", {"int trial;"});
    const Ending ending = trial.tryDevice();
    if (!ending.succeeded())
        throw std::runtime_error("a trial kernel failed: " + printable(ending.err.substr(0, 1000)));
    if (harness.gpu && (harness.times || !trial.tryDevice("memcheck").succeeded()))
        harness.gpu->sanitizer.clear();
}

}  // namespace

uint64_t secretNumber() {
    std::random_device device;
    return uint64_t{device()} << 32 | device();
}

const std::set<std::string>& emulatorsWords() {
    static const std::set<std::string> kWords = [] {
        std::set<std::string> words;
        for (const auto& file :
             fs::recursive_directory_iterator(support::emulatorFolder() / "include")) {
            const std::string text = file.is_directory() ? "" : readText(file);
            for (const std::string_view token : tokensOf(text)) words.emplace(token);
        }
        words.erase("profileDuring");  // work that is done within it is left out of our profile
        return words;
    }();
    return kWords;
}

Harness::Harness(const Lab& forLab, const Sandbox& inSandbox, std::optional<Gpu> forGpu,
                 Purpose purpose)
    : lab(forLab), sandbox(inSandbox), gpu(std::move(forGpu)), times(purpose == Purpose::Timing) {
    if (gpu && gpu->nvcc.empty()) throw std::runtime_error("nvcc was not found");
    const WorkFolder folder;
    const std::string source = gpu || times ? "harness.cu" : "glue.cpp";
    for (const char* header : {"cipher.hpp", "glue.hpp", "harness.hpp"})
        folder.write(header, readText(toolFile(header)));
    folder.write(source, (gpu || times ? readText(toolFile(source)) : "") + glueFor(lab, key));
    // With -G it compiles sooner, which matters where its own speed does not.
    const Flags flags{times ? "-O2" : "-G", "-c", source, "-o", kProduct};
    const Ending ending = sandbox.run(compileJobFor(*this, flags, folder), folder);
    if (!ending.succeeded())
        throw std::runtime_error("the lab's harness does not compile:\n" +
                                 app::trimmed(ending.err));
    object = folder.read(kProduct);
    if (gpu) tryGpu(*this);
}

// lab's own files have hidden names, so that none of a student's can take their place.
Program::Program(const Harness& harness, const std::string& fileName, const Answer& answer,
                 const std::string& flag)
    : harness_(harness), isChecked_(flag == "--check") {
    const Lab& lab = harness.lab;
    folder_.write(fileName, answer.source);
    for (const auto& [path, text] : answer.otherFiles) {
        if (hasRoomFor(folder_, path)) folder_.write(fs::path(path).lexically_normal(), text);
    }
    folder_.write(".prelude.h", answer.prelude);
    folder_.write(".harness.o", harness.object);
    folder_.write(".words", app::join({emulatorsWords().begin(), emulatorsWords().end()}, "\n"));
    folder_.write(".build.sh", readText(toolFile("build.sh")));

    // Students keep a main() of their own for trying things out.
    Flags flags{"-Dmain=ownMain", "-I", headerFolder()};
    const std::string library = libraryHeaderOf(answer.source);
    if (isChecked_ && !library.empty() && lab.otherSources.empty())
        flags.insert(flags.end(), {"-include", library});
    flags.insert(flags.end(), {"-include", ".prelude.h"});
    if (!flag.empty()) flags.push_back(flag);

    const auto isGiven = [&](const std::string& name) { return answer.otherFiles.count(name) > 0; };
    const auto symbolOf = [](const Stage& stage) {
        return std::to_string(stage.function.size()) + stage.function;
    };
    Job job = compileJobFor(harness, flags, folder_);
    job.arguments.insert(job.arguments.begin(), {"sh", ".build.sh"});
    job.environment.insert(
        {{"SOURCES", fileName + " " + app::join(filtered(lab.otherSources, isGiven), " ")},
         {"FUNCTIONS", app::join(transformed(lab.stages, symbolOf), "|")},
         // These would find the emulator's symbols by name. NVIDIA's own headers use them.
         {"FORBIDDEN", harness.gpu ? "main" : "main|dlopen|dlv?sym"},
         {"LIBRARY", harness.gpu || harness.times ? "" : harnessLibrary()}});
    compilation_ = harness.sandbox.run(job, folder_);
    compilation_.err = replaced(compilation_.err, " [clone .own]", "");
}

}  // namespace primer::lab
