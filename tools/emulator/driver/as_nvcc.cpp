#include "driver/as_nvcc.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <functional>
#include <iostream>

#include "driver/thrust_folder.hpp"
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

// Makefiles write $(CUDA_PATH)/bin/nvcc with no quotes, so a path with spaces gets a link that has
// none. The link's name is the same each time, because a build folder may remember it.
std::filesystem::path withoutSpaces(const std::filesystem::path& toolkit) {
    namespace fs = std::filesystem;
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

void pointBuildToolsAt(const std::filesystem::path& toolkit) {
    putFirstIn("PATH", toolkit / "bin");
    setVariable("CUDACXX", toolkit / "bin/nvcc");
    for (const char* name : {"CUDA_ROOT", "CUDA_BIN_PATH"}) setVariable(name, toolkit);
    unsetenv("CUDAToolkit_ROOT");  // CMake would prefer it to PATH

    // make takes those in MAKEFLAGS as if they were on its command line, so they also win over a
    // Makefile's own `CUDA_PATH = /usr/local/cuda`.
    std::string makeFlags = support::environmentVariable("MAKEFLAGS");
    for (const char* name : {"CUDA_PATH", "CUDA_HOME", "CUDA_INSTALL_PATH"}) {
        setVariable(name, toolkit);
        makeFlags += ' ' + std::string(name) + '=' + toolkit.string();
    }
    setVariable("MAKEFLAGS", makeFlags);

    // For a project that runs g++ itself, and names a toolkit folder that is not there.
    putFirstIn("CPATH", toolkit / "include");
    putFirstIn("LIBRARY_PATH", toolkit / "lib64");
}

}  // namespace

int runAsNvcc(const Arguments& arguments) {
    // The search needs the variables as they are now.
    setVariable("PRIMER_THRUST_DIR", findThrustFolder());
    pointBuildToolsAt(withoutSpaces(support::emulatorFolder()));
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
