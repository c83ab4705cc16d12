// lab gradescope, and lab autograde, which its run_autograder calls.
#include "app/errors.hpp"
#include "app/files.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/handout.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/running/parallel.hpp"
#include "lab/uploads/submissions.hpp"
#include "lab/uploads/zip.hpp"
#include "support/installation.hpp"

namespace primer::lab {
namespace {

// It carries source, because programs built here may not run on Gradescope's older system.
FileSet autograderFor(const Lab& lab, const std::optional<uint64_t>& seed) {
    FileSet files;
    addFiles(files, toolFile("gradescope"), "");
    addFilesForGrader(files, lab, "lab");
    for (const char* name : {"CMakeLists.txt", "LICENSE", "cmake", "common", "tools"})
        addFiles(files, support::shareFolder() / name, fs::path("cuda-primer") / name);
    // A lab that began as the scaffold may still have much the same solution.
    for (auto file = files.begin(); file != files.end();)
        file =
            app::contains(file->first.string(), "/new-lab/") ? files.erase(file) : std::next(file);
    if (seed) files["lab/seed"] = std::to_string(*seed) + "\n";
    return files;
}

app::Json resultsFor(const Marks& marks, const Submission& submission) {
    app::Json tests = app::Json::array();
    for (const CaseMark& mark : marks.cases) {
        std::string output = mark.sizes + "\n";
        for (const std::string& limit : mark.limits) output += "Limit: " + limit + "\n";
        if (const std::optional<Finding>& finding = mark.finding) output += findingText(*finding);
        tests.push_back({{"name", mark.fullName()},
                         {"score", mark.earned()},
                         {"max_score", mark.points},
                         {"status", mark.passes() ? "passed" : "failed"},
                         {"output", output},
                         {"visibility", mark.isHidden ? "after_published" : "visible"}});
    }
    std::string output = printableLine(submission.attempt.file) +
                         " was graded on the emulator. For the same inputs: lab check --seed " +
                         std::to_string(marks.seed) + "\n" + app::join(marks.rules, "\n");
    for (const std::string& warning : marks.warnings) output += "\n" + warning;
    if (marks.forSpeed.points > 0)
        output += "\n" + notAssessedText(marks.forSpeed.points) + " here, and costs you nothing.";
    return {{"score", marks.score()}, {"output", output}, {"tests", tests}};
}

// Gradescope has no way to say "pending", and it needs a score.
app::Json resultsWithoutMarks(const std::string& why) {
    return {{"score", 0},
            {"output",
             "This submission has NOT been graded, and the 0 is not your mark: " + printable(why) +
                 "\nSubmit it again. If that does not help, tell your instructor."}};
}

app::Json autograde(const Lab& lab, const AutogradeOptions& options) {
    const Submission submission = findOneSubmission(options.submission, lab);
    if (submission.attempt.file.empty())
        return {{"score", 0},
                {"output", "Submit " + lab.sourceName() +
                               ". Nothing was graded: " + printableLine(submission.attempt.note)}};
    // A container may see all its host's cores, and yet have half of one and little memory.
    constexpr unsigned kThreads = 1;
    // The zip's seed is in a file, because any user can read a command line.
    const std::string fixed = app::readFileIfPresent(lab.folder / "seed");
    const uint64_t seed = options.seed.value_or(fixed.empty() ? freshSeed() : std::stoull(fixed));
    const Isolation isolation =
        options.isolation == Isolation::Bubblewrap ? Isolation::Bubblewrap : Isolation::Nobody;
    const Grader grader(lab, {seed, GpuUse::Never, isolation, {options.submission}, kThreads});
    return resultsFor(withHiddenCasesMasked(grader.mark(submission.answer, kThreads)), submission);
}

// Otherwise the first to find out would be a student.
void requireThatItBuilds(const Lab& lab, uint64_t seed) {
    refuseWarnings(lab);
    const Grader grader(lab, {seed});
    if (!hasSolution(lab)) return;
    const fs::path solution = lab.folder / "solution.cu";
    const Marks marks = grader.mark(readAnswer(lab, solution), usableCores());
    if (!marks.areFull()) {
        throw app::UsageError(solution.string() +
                              " does not get full marks, so no zip was written.\n" +
                              app::trimmed(feedbackText(marks)));
    }
}

}  // namespace

void packAutograder(const GradescopeOptions& options, app::Report& report) {
    const Lab lab = findLabToGrade(options.lab);
    app::requireSafeOutput(options.output,
                           app::kindBySignature("an earlier autograder", {"PK"}, "cuda-primer/"));
    requireThatItBuilds(lab, options.seed.value_or(freshSeed()));
    app::writeFile(options.output, zipOf(autograderFor(lab, options.seed)));
    report.set("lab", lab.name);
    report.set("file", options.output);
    report.set("max_score", lab.points());
    report.print("Upload %s to a Gradescope programming assignment of %d points.\n",
                 options.output.c_str(), lab.points());
    if (lab.speedPoints() > 0)
        report.print("%s there, because the autograder uses no GPU.\n",
                     notAssessedText(lab.speedPoints()).c_str());
}

void runAutograder(const AutogradeOptions& options, app::Report& report) {
    app::requireSafeOutput(
        options.output,
        app::kindBySignature("earlier results", {"{\"score\":", "{\n  \"score\":"}));
    const auto save = [&](const app::Json& results) {
        app::writeFile(options.output, app::jsonText(results));
    };
    // This is what stays if lab is killed.
    save(resultsWithoutMarks("the autograder ran out of time or memory."));
    try {
        const Lab lab = findLab(options.lab);
        const app::Json results = autograde(lab, options);
        save(results);
        report.set("score", results["score"]);
        report.print("Score: %d of %d\n", results["score"].get<int>(), lab.points());
    } catch (const std::exception& error) {
        save(resultsWithoutMarks(error.what()));
        throw;
    }
}

}  // namespace primer::lab
