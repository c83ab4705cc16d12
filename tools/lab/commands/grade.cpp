// lab grade and lab undo.
#include <cinttypes>
#include <memory>
#include <utility>

#include "app/errors.hpp"
#include "lab/classroom/grade_all.hpp"
#include "lab/classroom/marks_folder.hpp"
#include "lab/classroom/summary.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/ranges.hpp"
#include "lab/running/parallel.hpp"
#include "lab/uploads/file_tree.hpp"

namespace primer::lab {
namespace {

Batch readClass(const GradeOptions& options, const Lab& lab) {
    if (fs::is_regular_file(options.submissions) && !hasZipExtension(options.submissions))
        throw app::UsageError(options.submissions +
                              " is a file, and not a zip. Unpack it, and name the folder.");
    std::error_code missing;
    if (fs::equivalent(options.submissions, options.output, missing))
        throw app::UsageError("--out must not be the folder of submissions");
    Batch batch = readBatch(options.submissions, lab, options.output);
    if (batch.submissions.empty())
        throw app::UsageError(app::trimmed("there are no submissions in " + options.submissions +
                                           listUnder("These are no student's:", batch.strays)));
    if (!options.choices.force) refuseAnotherLabsBatch(batch, lab);
    return batch;
}

std::vector<Task> waitingIn(const std::pair<size_t, size_t>& shard,
                            const std::vector<Task>& tasks) {
    std::vector<Task> waiting;
    for (size_t i = shard.first - 1; i < tasks.size(); i += shard.second) {
        if (!tasks[i].isDone) waiting.push_back(tasks[i]);
    }
    return waiting;
}

void reportBatch(const Batch& batch, const Enrolment& enrolment, app::Report& report) {
    reportList(report, "ignored", batch.strays,
               "Ignored. If one is a student's, give it their name and grade it as a new batch:");
    reportList(report, "doubts", batch.doubts, "Check how the layout was read:");
    reportList(report, "outdated", enrolment.outdated,
               "Passed over, because it is older than their other work, was replaced before, or "
               "has no code of their own. To count it, give --force:");
    reportList(report, "replaced", enrolment.replaced,
               "Their work here replaces that of another batch. Check that it is the later one:");
}

// Returns whether any mark has moved.
bool reportResults(const Results& before, const Results& results, app::Report& report) {
    const std::vector<std::string> moved = movedMarks(before, results);
    report.set("lab", results.config.lab);
    report.set("seed", results.config.seed);
    report.set("max_score", results.config.maxScore);
    report.set("unassessed_points", results.config.unassessedPoints);
    report.set("students",
               transformed(results.grades, [](const Grade& grade) { return toJson(grade); }));
    report.set("spare_overrides", transformed(results.spareOverrides, &Override::who));
    report.print("%s", summaryOf(results).c_str());
    reportList(report, "moved", moved, "Marks that moved:");
    return !moved.empty();
}

}  // namespace

void gradeClass(const GradeOptions& options, app::Report& report) {
    const GradingChoices& choices = options.choices;
    const MarksFolder folder(options.output);
    const Lab lab = findLabToGrade(options.lab);
    if (choices.usesGpu && lab.speedPoints() > 0 && !hasSolution(lab))
        throw app::UsageError("--gpu times answers against solution.cu, and " + options.lab +
                              " has none. Name the lab's own folder, and not a handout's.");
    if (options.shard.first == 0 || options.shard.first > options.shard.second)
        throw app::UsageError("--shard takes K/N, such as 2/8, where K is from 1 to N");
    if (choices.regrade && !folder.isBegun())
        throw app::UsageError(options.output + " has no marks to regrade");
    folder.overrides();  // so that a mistake in them stops the run before anything has changed
    const Batch batch = readClass(options, lab);
    const GpuUse gpu = choices.usesGpu ? GpuUse::Required : GpuUse::Never;
    Conditions conditions{choices.seed.value_or(choices.seedIfNew),
                          gpu,
                          options.isolation,
                          {options.submissions, options.output}};
    std::unique_ptr<Grader> grader;
    std::unique_ptr<Timekeeper> timekeeper;
    // A trial, so that a lab or a machine that does not work ties up no folder and undoes no marks.
    if (!folder.isBegun() || choices.regrade) {
        grader = std::make_unique<Grader>(lab, conditions);
        if (lab.speedPoints() > 0) timekeeper = grader->timekeeper(usableCores());
    }
    const BegunBatch begun = folder.begin(lab, batch, choices);
    const RunConfiguration& config = begun.before.config;
    const std::vector<Task> waiting = waitingIn(options.shard, begun.enrolment.tasks);

    if (std::exchange(conditions.seed, config.seed) != config.seed || !grader)
        grader = std::make_unique<Grader>(lab, conditions);
    report.print("%s, seed %" PRIu64 ", checked on: %s. To grade now: %zu.\n", lab.name.c_str(),
                 config.seed, app::join(grader->checkedOn(), ", ").c_str(), waiting.size());
    if (config.timesAnswers() && !timekeeper && !waiting.empty())
        timekeeper = grader->timekeeper(usableCores());
    const Save save = [&](const Task& task, const Marks& marks) {
        folder.save(task, options.showsHidden ? marks : withHiddenCasesMasked(marks));
    };
    const std::vector<std::string> troubles =
        gradeAll(waiting, *grader, timekeeper.get(), save, options.jobs);

    report.set("checked_on", grader->checkedOn());
    report.set("to_grade", waiting.size());
    const Results results = folder.publish();
    const bool haveMoved = reportResults(begun.before, results, report);
    if (choices.regrade) {
        report.print("%s%s", haveMoved ? "" : "\nNo marks moved.\n",
                     batchesNotRegraded(results).c_str());
    } else if (haveMoved) {
        report.print("To take this batch back: lab undo %s %s\n", shellWord(options.output).c_str(),
                     shellWord(options.submissions).c_str());
    }
    reportBatch(batch, begun.enrolment, report);
    report.print("\nMarks are in %s, and each student's feedback is beside it.\n",
                 folder.csvFile().c_str());
    if (config.timesAnswers())
        report.print("The leaderboard is in %s.\n", folder.leaderboardFile().c_str());
    if (wasInterrupted()) {
        report.failWithError("interrupted: run the same command again to go on");
    } else if (!troubles.empty()) {
        report.failWithError(
            "this machine failed on these, which the same command will try again:\n  " +
            app::join(troubles, "\n  "));
    }
}

void undoGrading(const UndoOptions& options, app::Report& report) {
    const fs::path place =
        options.batch.empty() ? fs::path() : fs::weakly_canonical(fs::absolute(options.batch));
    const MarksFolder folder(options.folder);
    const Results before = folder.results();
    const std::string undone = folder.undo(place.has_filename() ? place : place.parent_path());
    report.set("batch", undone);
    report.print("The batch %s is taken back. To bring it in again, grade it again.\n",
                 printableLine(undone).c_str());
    reportResults(before, folder.results(), report);
}

}  // namespace primer::lab
