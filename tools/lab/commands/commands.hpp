// lab's commands. Each takes what its flags say, and reports as every program does.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/report.hpp"
#include "lab/content/files.hpp"
#include "lab/marking/examiner.hpp"

namespace primer::lab {

// All the commands' flags. Each command has only some of them.
struct Request {
    std::string lab;   // a name or a folder
    std::string name;  // of a sample or a new lab
    std::string folder;
    std::string output;
    std::optional<uint64_t> seed;
    bool gpu = false;
    bool noGpu = false;
    bool noSandbox = false;
    unsigned jobs = 0;
    std::string shard = "1/1";
    bool regrade = false;
    std::optional<std::string> latePenalty;
    std::optional<std::string> due;
    std::string gradebook;
    std::string column;
    std::string outOf;
    std::string encoding;
    std::string feedback;
    std::string html;

    // For a lab's own files, and a student's own work.
    Conditions trusting() const {
        const GpuUse unlessRefused = noGpu ? GpuUse::Never : GpuUse::IfPresent;
        return {seed.value_or(freshSeed()), gpu ? GpuUse::Required : unlessRefused};
    }

    Isolation isolation() const {
        return noSandbox ? Isolation::Unprivileged : Isolation::Bubblewrap;
    }
};

void listLabs(const Request& request, app::Report& report);
void startLab(const Request& request, app::Report& report);
void checkWork(const Request& request, app::Report& report);
void benchWork(const Request& request, app::Report& report);
void giveHint(const Request& request, app::Report& report);
void copySample(const Request& request, app::Report& report);

void newLab(const Request& request, app::Report& report);
void verifyLab(const Request& request, app::Report& report);
void gradeClass(const Request& request, app::Report& report);
void exportMarks(const Request& request, app::Report& report);
void packAutograder(const Request& request, app::Report& report);
void runAutograder(const Request& request, app::Report& report);

}  // namespace primer::lab
