// What a student hands in: a main file, and the files that it reaches with #include "...".
// lab check and lab grade both gather it here, so they build an answer in the same way.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "lab/content/files.hpp"
#include "lab/content/lab.hpp"

namespace primer::lab {

struct Answer {
    std::string source;  // of the main .cu file

    // Texts by their paths from the main file's folder, such as "include/tile.cuh". A path that
    // leads out of that folder, or has a hidden name in it, is left out of the build.
    std::map<std::string, std::string> otherFiles{};

    std::string prelude{};  // lab's own code, which the compiler reads before each file
};

// Where a student's files are: on disk, or among their uploads. Each is known by one path.
struct SourceFiles {
    // The file that `from` means by the name `written`. If there is none, it may be the system's.
    std::function<std::optional<fs::path>(const fs::path& written, const fs::path& from)> find;
    std::function<std::string(const fs::path&)> read;
};

// Reads each of the answer's files once, and the main one first. Throws UsageError.
Answer followIncludes(const SourceFiles& files, const fs::path& mainFile, const Lab& lab);

// With the files that it includes, and the lab's other sources. Those of the
// lab's own answers are in starter/, solution/ and mistakes/NAME/. Throws UsageError.
Answer readAnswer(const Lab& lab, const fs::path& mainFile);

// Short texts that tell whether something has changed. They are saved, so their values must stay.
std::string fingerprintOf(const std::string& bytes);

// Ignores comments and spacing. Empty for an answer that has no code.
std::string codeFingerprintOf(const Answer& answer);

}  // namespace primer::lab
