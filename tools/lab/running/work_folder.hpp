// A temporary folder for one sandbox. A job can write only where it is told that it may.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "lab/content/files.hpp"
#include "lab/content/lab.hpp"
#include "support/scratch_folder.hpp"

namespace primer::lab {

class WorkFolder {
public:
    // Where compilers write.
    static constexpr const char* kBuild = "build";

    // The files of one run. They go with it, so that no later run can read a hidden case's inputs.
    class Files {
    public:
        explicit Files(const WorkFolder& folder) : folder_(folder) {}
        ~Files();
        Files(const Files&) = delete;
        Files& operator=(const Files&) = delete;

        // Makes an empty one, and returns its name.
        std::string add();

    private:
        const WorkFolder& folder_;
        std::vector<std::string> names_;
    };

    WorkFolder();

    const fs::path& path() const { return path_; }
    // The text, with files named as the student names them.
    std::string withShortNames(const std::string& text) const {
        return replaced(text, path_.string() + "/", "");
    }
    void write(const std::string& name, const std::string& content) const;

    // Empty if a job has put anything but a plain file there, or a larger one.
    std::string read(const std::string& name, uint64_t mostBytes = kCaseLimits.fileBytes) const;

private:
    support::ScratchFolder scratch_;  // keeps other users out
    fs::path path_;
    mutable std::atomic<int> filesAdded_{0};
};

}  // namespace primer::lab
