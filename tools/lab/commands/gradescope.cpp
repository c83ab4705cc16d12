// lab gradescope, and lab autograde, which its run_autograder calls.
#include <stdexcept>

#include "app/files.hpp"
#include "lab/classroom/submissions.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/running/parallel.hpp"
#include "support/installation.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace primer::lab {
namespace {

const std::vector<std::string> kScripts{"setup.sh", "run_autograder"};

// It carries source, because programs built here may not run on Gradescope's older system.
FileSet autograderFor(const Lab& lab, const std::optional<uint64_t>& seed) {
    FileSet files;
    for (const std::string& name : kScripts) addFiles(files, toolFile("gradescope") / name, name);
    for (const std::string& name : kPublicFiles)
        addFiles(files, lab.folder / name, fs::path("lab") / name);
    for (const char* name : {"CMakeLists.txt", "LICENSE", "cmake", "common", "tools"})
        addFiles(files, support::shareFolder() / name, fs::path("cuda-primer") / name);
    // A lab that began as the scaffold may still have much the same solution.
    for (auto file = files.begin(); file != files.end();)
        file =
            app::contains(file->first.string(), "/new-lab/") ? files.erase(file) : std::next(file);
    if (seed) files["seed"] = std::to_string(*seed) + "\n";
    return files;
}

app::Json testEntry(const std::string& name, int score, int maxScore, const std::string& output) {
    return {{"name", name},          {"score", score},
            {"max_score", maxScore}, {"status", score == maxScore ? "passed" : "failed"},
            {"output", output},      {"visibility", "visible"}};
}

app::Json resultsFor(const Marks& marks, const Submission& submission) {
    app::Json tests = app::Json::array();
    for (const CaseMark& mark : marks.cases)
        tests.push_back(
            testEntry(mark.name, mark.earned(), mark.points,
                      mark.sizes + "\n" + (mark.finding ? findingText(*mark.finding) : "")));
    return {{"score", marks.score()},
            {"output", printableLine(submission.file) +
                           " was graded on the emulator. For the same inputs: lab check --seed " +
                           std::to_string(marks.seed)},
            {"tests", tests}};
}

app::Json resultsWithoutFile(const Lab& lab, const std::string& why) {
    const std::string output =
        "Submit one file, " + lab.sourceName() + ". Nothing was graded: " + printableLine(why);
    app::Json tests = app::Json::array();
    for (const Case& each : lab.cases)
        tests.push_back(testEntry(each.name, 0, each.points, output));
    return {{"score", 0}, {"output", output}, {"tests", tests}};
}

app::Json autograde(const Lab& lab, const Request& request) {
    const Submission submission = findOneSubmission(request.folder, lab.name);
    if (submission.file.empty()) return resultsWithoutFile(lab, submission.note);
    const Examiner examiner(
        lab,
        {request.seed.value_or(freshSeed()), GpuUse::Never, request.isolation(), {request.folder}});
    return resultsFor(examiner.mark(submission.source, usableCores()), submission);
}

}  // namespace

void packAutograder(const Request& request, app::Report& report) {
    const Lab lab = findLab(request.lab);
    app::requireWritable(request.output);
    if (support::findOnPath("cmake").empty())
        throw std::runtime_error(
            "cmake writes the zip, and it is not on PATH: sudo apt install cmake");
    const support::ScratchFolder scratch;
    writeNewFiles(autograderFor(lab, request.seed), scratch / "source");
    for (const std::string& name : kScripts)
        fs::permissions(scratch / "source" / name, static_cast<fs::perms>(0755));

    support::Command zip{{"cmake", "-E", "tar", "cf", scratch / "packed.zip", "--format=zip"},
                         {},
                         scratch / "source"};
    for (const fs::path& entry : listFolder(zip.folder)) zip.arguments.push_back(entry.filename());
    const support::Outcome outcome = support::run(zip);
    if (!outcome.succeeded())
        throw std::runtime_error("cmake could not write the zip: " + outcome.err);
    app::writeFile(request.output, app::readFile(scratch / "packed.zip", kMaxFileBytes));
    report.set("lab", lab.name);
    report.set("file", request.output);
    report.set("max_score", lab.points());
    report.print("Upload %s to a Gradescope programming assignment of %d points.\n",
                 request.output.c_str(), lab.points());
}

void runAutograder(const Request& request, app::Report& report) {
    const Lab lab = findLab(request.lab);
    app::requireWritable(request.output);
    const app::Json results = autograde(lab, request);
    app::writeFile(request.output, app::jsonText(results));
    report.set("score", results["score"]);
    report.print("Score: %d of %d\n", results["score"].get<int>(), lab.points());
}

}  // namespace primer::lab
