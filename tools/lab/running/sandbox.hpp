// Keeps a submission, and the compiler that reads it, away from the rest of the machine.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lab/content/files.hpp"
#include "lab/running/limits.hpp"
#include "lab/running/work_folder.hpp"

namespace primer::lab {

// The GPU that labs run on, and the tools that go with it.
struct Gpu {
    std::string name;
    std::filesystem::path driverFolder;
    std::filesystem::path toolkitFolder;  // empty if there is no nvcc
    std::vector<std::string> nvcc;        // with the flags for this GPU
    std::filesystem::path sanitizer;      // empty if there is none

    std::vector<std::filesystem::path> nodes;  // in /dev
    std::set<gid_t> groups;  // that a user needs to open them: video and render on a Jetson
};

// The first that CUDA_VISIBLE_DEVICES allows.
std::optional<Gpu> findGpu();

enum class Isolation {
    None,          // for one's own code
    Unprivileged,  // no bubblewrap, but where it can be had, no network and the user nobody
    Nobody,        // the same, but the network must go, and root must become that user
    Bubblewrap,
};

struct Job {
    std::vector<std::string> arguments;
    Budget budget;
    std::map<std::string, std::string> environment{};
    std::vector<std::string> writable{};  // files and folders that are already in its folder
    const Gpu* gpu = nullptr;
    bool isAuthors = false;  // the lab's own code, which an answer must not reach
};

// `command` is a compiler and its flags.
Job compileJob(const std::vector<std::string>& command, const WorkFolder& folder);

// Where such a job puts what it makes.
constexpr const char* kProduct = "build/product";

// Tells whether the machine could give a job the disk, memory and processes that it may use.
// A compiler's exit code does not say why it failed, and an answer can print any message.
class ShortageWatch {
public:
    ShortageWatch(const Job& job, fs::path folder);

    // Call it often while the job runs: a failed compiler removes its files, and so do other jobs.
    void look();

    // After the job has failed. Empty if the machine lacks nothing.
    std::string shortage() const;

    uint64_t bytesWritten() const;

private:
    const Job& job_;
    fs::path folder_;
    uint64_t killsBefore_;
    bool wasDiskFull_ = false;
};

class Sandbox {
public:
    // `secrets` are folders to hide even if they lie among the compiler's own.
    // Throws if the isolation cannot be had.
    Sandbox(Isolation isolation, std::vector<fs::path> secrets);

    // Throws if it fails through a fault of the machine's.
    Ending run(const Job& job, const WorkFolder& folder) const;

private:
    std::vector<std::string> bubblewrapFor(const Job& job, const fs::path& folder) const;
    std::vector<std::string> commandFor(const Job& job, const fs::path& folder) const;
    bool runsAsNobody(const Job& job) const;
    Ending start(const Job& job, const WorkFolder& folder, ShortageWatch& watch) const;
    std::optional<std::string> whyItFails() const;

    Isolation isolation_;
    std::vector<fs::path> secrets_;
    fs::path compiler_;
    bool becomesNobody_;
};

fs::path cpuNvcc();
fs::path harnessLibrary();

// Submissions may include the samples' header library.
fs::path headerFolder();

}  // namespace primer::lab
