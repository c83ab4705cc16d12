#include "app/counting_program.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <thread>

#include "app/text.hpp"

namespace primer::app {
namespace {

// The list that exec takes. It points into `words`.
std::vector<char*> pointersTo(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

// Only its errors are shown, because our stdout may have to be one JSON object.
bool runQuietly(std::vector<std::string> command) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    const int error = posix_spawnp(&child, command[0].c_str(), &files, nullptr,
                                   pointersTo(command).data(), environ);
    posix_spawn_file_actions_destroy(&files);
    int status = 0;
    return error == 0 && waitpid(child, &status, 0) == child && status == 0;
}

bool isOutOfDate(const std::filesystem::path& counting, const std::filesystem::path& self) {
    return !std::filesystem::exists(counting) ||
           std::filesystem::last_write_time(counting) < std::filesystem::last_write_time(self);
}

// Only a build folder has the command, in a file with one word on each line.
std::vector<std::string> commandThatBuilds(const std::filesystem::path& counting) {
    std::ifstream file(counting.string() + ".command");
    std::vector<std::string> command;
    for (std::string word; std::getline(file, word);) command.push_back(word);
    return command;
}

void buildIfNeeded(const std::string& name, const std::filesystem::path& counting,
                   const std::filesystem::path& self) {
    std::vector<std::string> command = commandThatBuilds(counting);
    if (command.empty()) return;
    const unsigned jobs = std::clamp(std::thread::hardware_concurrency(), 1U, 6U);
    command.insert(command.end(), {"-j", std::to_string(jobs)});

    const int folder = open(counting.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
    flock(folder, LOCK_EX);  // two builds at once would clash
    bool isReady = !isOutOfDate(counting, self);
    if (!isReady) {
        std::fprintf(stderr, "Building %s's kernels for counting, once.\n", name.c_str());
        isReady = runQuietly(command);
    }
    close(folder);
    if (!isReady) throw std::runtime_error("this failed: " + join(command, " "));
}

}  // namespace

void becomeCountingProgram(const std::string& name, const std::vector<std::string>& arguments) {
    const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe");
    const std::filesystem::path counting =
        self.parent_path().parent_path() / "lib/cuda-primer/counting" / name;
    buildIfNeeded(name, counting, self);
    if (!std::filesystem::exists(counting)) {
        throw std::runtime_error(
            "--counts needs kernels that were compiled with cpu-nvcc --profile. In a copied "
            "sample, run: make clean && make NVCC='cpu-nvcc --profile'");
    }
    std::vector<std::string> command{counting};
    command.insert(command.end(), arguments.begin(), arguments.end());
    execv(counting.c_str(), pointersTo(command).data());
    throw std::runtime_error("cannot run " + counting.string() + ": " + std::strerror(errno));
}

}  // namespace primer::app
