// lab's commands. Each takes what its flags say, and reports as every program does.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/report.hpp"
#include "lab/classroom/marks_folder.hpp"
#include "lab/content/files.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/grader.hpp"

namespace primer::lab {

// For lab start, copy and new.
struct NewFolderOptions {
    std::string name;  // of the lab or the sample
    std::string folder;
};

// A student's own work.
struct WorkOptions {
    std::string path = ".";  // a folder, or a file in it
    std::string lab;         // a name or a folder; empty if the path shows it
};

struct CheckOptions {
    WorkOptions work;
    Conditions conditions{freshSeed(), GpuUse::IfPresent};
    std::string html;
};

struct VerifyOptions {
    std::string lab;
    Conditions conditions{freshSeed(), GpuUse::IfPresent};
};

struct GradeOptions {
    std::string lab;
    std::string submissions;
    std::string output;
    GradingChoices choices;
    Isolation isolation = Isolation::Bubblewrap;
    unsigned jobs = usableCores();
    std::pair<size_t, size_t> shard{1, 1};  // its number, from 1, and how many there are
    bool showsHidden = false;
};

struct UndoOptions {
    std::string folder;
    std::string batch;  // empty for the latest
};

struct ExportOptions {
    std::string folder;
    std::string gradebook;
    std::string column;
    std::string output;
    std::string outOf;
    std::string encoding;
    std::string feedback;
};

struct GradescopeOptions {
    std::string lab;
    std::string output;
    std::optional<uint64_t> seed;
};

struct AutogradeOptions {
    std::string lab;
    std::string submission;
    std::string output;
    std::optional<uint64_t> seed;
    Isolation isolation = Isolation::Bubblewrap;
};

// Under `key` in the JSON, and under `heading` in the text.
inline void reportList(app::Report& report, const std::string& key,
                       const std::vector<std::string>& lines, const std::string& heading) {
    report.set(key, lines);
    report.print("%s", listUnder(heading, lines).c_str());
}

// The shipped labs, if no folder is given.
void listLabs(const std::string& given, app::Report& report);
void startLab(const NewFolderOptions& options, app::Report& report);
void checkWork(const CheckOptions& options, app::Report& report);
void benchWork(const WorkOptions& options, app::Report& report);
void giveHint(const WorkOptions& options, app::Report& report);
void copySample(const NewFolderOptions& options, app::Report& report);

void newLab(const NewFolderOptions& options, app::Report& report);
void verifyLab(const VerifyOptions& options, app::Report& report);
void gradeClass(const GradeOptions& options, app::Report& report);
void undoGrading(const UndoOptions& options, app::Report& report);
void exportMarks(const ExportOptions& options, app::Report& report);
void packAutograder(const GradescopeOptions& options, app::Report& report);
void runAutograder(const AutogradeOptions& options, app::Report& report);

// In a student's folder: the count of hints shown, and the public files of a private lab.
constexpr const char* kOwnFolder = ".lab";

struct Work {
    Lab lab;
    fs::path folder;
    fs::path file;
};

// Throws UsageError if the lab is unclear.
Work findWork(const WorkOptions& options);

// The arguments that name this work again, for the commands that messages suggest.
std::string sameWork(const WorkOptions& options);

// Adds .clangd, unless the folder has one, and the paths of the headers on this machine. Those of
// `ownHeaders` are relative to the folder.
void addEditorFiles(FileSet& files, const fs::path& folder,
                    const std::vector<std::string>& ownHeaders = {});

// A handout from an instructor has the paths of the instructor's machine. This mends them if it
// can.
void mendEditorFiles(const fs::path& folder);

}  // namespace primer::lab
