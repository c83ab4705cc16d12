// Follows #include "..." from an answer's main file. lab check and lab grade both use this, so they
// build an answer in the same way.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lab/running/answer.hpp"

namespace primer::lab {

// Where a student's files are: on disk, or among their uploads. Each is known by one path.
class SourceFiles {
public:
    virtual ~SourceFiles() = default;

    // The file that `from` means by the name `written`. If there is none, it may be the system's.
    virtual std::optional<fs::path> find(const fs::path& written, const fs::path& from) const = 0;
    virtual std::string textOf(const fs::path& file) const = 0;
};

struct FollowedIncludes {
    Answer answer;
    std::vector<fs::path> files;  // the main one first
};

// `otherSources` are the files that the lab links with the main one. Throws UsageError.
FollowedIncludes followIncludes(const SourceFiles& files, const fs::path& mainFile,
                                const std::string& labName,
                                const std::vector<std::string>& otherSources);

}  // namespace primer::lab
