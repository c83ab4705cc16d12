#include "driver/precompiled_header.hpp"

#include <unistd.h>

#include "driver/text.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"

namespace primer::emulator {
namespace {

std::string runtimeHeader() {
    return support::emulatorFolder() / "include/cuda_runtime.h";
}

// A program's own folders and macros mean nothing to the header.
bool affectsHeader(const std::string& flag) {
    if (startsWith(flag, "-D")) {
        const std::string name = flag.substr(2);
        return name[0] == '_' || startsWith(name, "NDEBUG") || startsWith(name, "CUDA_API") ||
               startsWith(name, "PRIMER_EMULATOR");
    }
    if (startsWith(flag, "-I") || startsWith(flag, "-i"))
        return contains(flag, support::emulatorFolder().string());
    return flag != "-w" && flag != "-fcolor-diagnostics" && !startsWith(flag, "-W") &&
           !startsWith(flag, "-cuid=");
}

Words flagsThatAffectHeader(const Words& command) {
    Words kept;
    for (size_t at = 0; at < command.size(); ++at) {
        std::string flag = command[at];
        if (isOneOf(flag, {"-D", "-I", "-isystem", "-include"}) && at + 1 < command.size())
            flag += command[++at];
        if (affectsHeader(flag)) kept.push_back(flag);
    }
    return kept;
}

}  // namespace

std::filesystem::path precompiledHeaderFor(const Words& command) {
    namespace fs = std::filesystem;
    const Words making = flagsThatAffectHeader(command);
    const fs::path folder = support::emulatorFolder() / "precompiled";
    fs::path header = folder / std::to_string(std::hash<std::string>()(commandLine(making)));
    if (access(header.c_str(), R_OK) == 0) return header;

    // clang writes under another name and then renames, so two builds may do this at once.
    std::error_code ignored;
    fs::create_directory(folder, ignored);
    const Words output{"-w", "-S",  "-Xclang", "-emit-pch", "-fpch-instantiate-templates",
                       "-o", header};
    if (access(folder.c_str(), W_OK) != 0 ||
        !support::run({making + output + Words{runtimeHeader()}}).succeeded())
        return {};
    return header;
}

bool isAboutPrecompiledHeader(const std::string& errors) {
    return contains(errors, "precompiled ") || contains(errors, "PCH file") ||
           contains(errors, "AST file");
}

Words withRuntimeHeader(Words command, const std::filesystem::path& precompiled) {
    const Words flags = precompiled.empty()
                            ? Words{"-include", runtimeHeader()}
                            : Words{"-Xclang", "-include-pch", "-Xclang", precompiled};
    command.insert(command.begin() + 1, flags.begin(), flags.end());
    return command;
}

}  // namespace primer::emulator
