// A temporary folder for one sandbox. A job can write only where it is told that it may.
#pragma once

#include <string>

#include "lab/content/files.hpp"
#include "support/scratch_folder.hpp"

namespace primer::lab {

class WorkFolder {
public:
    // Where compilers write.
    static constexpr const char* kBuild = "build";

    WorkFolder();

    const fs::path& path() const { return path_; }
    void write(const std::string& name, const std::string& content) const;

    // Empty if a job has put anything but a plain file there.
    std::string read(const std::string& name) const;

private:
    support::ScratchFolder scratch_;  // keeps other users out
    fs::path path_;
};

}  // namespace primer::lab
