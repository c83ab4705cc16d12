#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <iostream>

#include "driver/commands.hpp"
#include "support/installation.hpp"

namespace primer::emulator {
namespace {

void setVariable(const char* name, const std::string& value) {
    setenv(name, value.c_str(), 1);
}

void putFirstIn(const char* searchPath, const std::string& folder) {
    const std::string rest = support::environmentVariable(searchPath);
    setVariable(searchPath, rest.empty() ? folder : folder + ':' + rest);
}

void pointBuildToolsAt(const std::filesystem::path& toolkit) {
    putFirstIn("PATH", toolkit / "bin");
    setVariable("CUDACXX", toolkit / "bin/nvcc");
    for (const char* name : {"CUDA_PATH", "CUDA_HOME", "CUDA_BIN_PATH"}) setVariable(name, toolkit);
    // Without these, CMake would prefer a real toolkit's folder or its libraries.
    unsetenv("CUDAToolkit_ROOT");
    unsetenv("CUDA_ROOT");
    putFirstIn("CMAKE_LIBRARY_PATH", toolkit / "lib64");
    putFirstIn("PYTHONPATH", toolkit / "python");

    // make takes those in MAKEFLAGS as if they were on its command line, so they also win over a
    // Makefile's own `CUDA_PATH = /usr/local/cuda`.
    std::string makeFlags = support::environmentVariable("MAKEFLAGS");
    for (const char* name : {"CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDA_INSTALL_PATH"})
        makeFlags += ' ' + std::string(name) + '=' + toolkit.string();
    setVariable("MAKEFLAGS", makeFlags);

    // For a project that runs g++ itself, and names a toolkit folder that is not there. CMake
    // leaves a folder of LIBRARY_PATH out of its commands, so this must not be lib64 too.
    putFirstIn("CPATH", toolkit / "include");
    putFirstIn("LIBRARY_PATH", toolkit / "lib");
}

}  // namespace

std::filesystem::path toolkitFolder() {
    namespace fs = std::filesystem;
    fs::path toolkit = support::emulatorFolder();
    if (toolkit.string().find_first_of(" \t:;'\"\\$#&()") == std::string::npos) return toolkit;

    const fs::path links = "/tmp/cuda-primer-" + std::to_string(getuid());
    mkdir(links.c_str(), S_IRWXU);
    struct stat facts{};
    if (lstat(links.c_str(), &facts) != 0 || !S_ISDIR(facts.st_mode) || facts.st_uid != getuid() ||
        (facts.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
        throw std::runtime_error("--as-nvcc needs " + links.string() +
                                 " to be a folder that only you can change");
    }
    fs::path link = links / std::to_string(std::hash<std::string>()(toolkit));
    std::error_code error;
    fs::create_directory_symlink(toolkit, link, error);
    if (error && error != std::errc::file_exists)
        throw std::system_error(error, "cannot create " + link.string());
    return link;
}

std::string nvccSettingsText(std::set<std::string> targets) {
    std::string text =
        fill("#$ TOP={0}\n#$ PATH={1}\n#$ INCLUDES=-I{0}/include\n#$ LIBRARIES=-L{0}/lib64\n",
             toolkitFolder(), support::environmentVariable("PATH"));
    if (targets.empty()) targets.insert("compute_80");
    for (const std::string& target : targets) text += "#$ TARGET=-arch " + target + '\n';
    return text;
}

int runAsNvcc(const Arguments& arguments) {
    pointBuildToolsAt(toolkitFolder());
    setVariable("PRIMER_NVCC_FLAGS", commandLine(arguments.flagsForCommand));

    Words command = arguments.command;
    std::vector<char*> argv;
    for (std::string& word : command) argv.push_back(word.data());
    argv.push_back(nullptr);
    execvp(argv[0], argv.data());
    const int reason = errno;
    std::cerr << "cpu-nvcc: cannot run " << command[0] << ": " << std::strerror(reason) << '\n';
    return reason == ENOENT ? 127 : 126;
}

}  // namespace primer::emulator
