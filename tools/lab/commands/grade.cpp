// lab grade and lab undo.
#include <cinttypes>
#include <memory>
#include <utility>

#include "app/errors.hpp"
#include "app/sizes.hpp"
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

struct Shard {
    uint64_t number;  // from 1
    uint64_t count;
};

Shard parseShard(const std::string& text) {
    const size_t slash = text.find('/');
    try {
        if (slash == std::string::npos) throw app::UsageError("it has no /");
        const uint64_t count = app::parseSize(text.substr(slash + 1));
        return {app::parseSize(text.substr(0, slash), 1, count), count};
    } catch (const app::UsageError& error) {
        throw app::UsageError(std::string("--shard takes K/N, such as 2/8: ") + error.what());
    }
}

GradingChoices choicesIn(const GradeOptions& options) {
    GradingChoices choices{options.seed, options.gpu, options.regrade, options.force};
    if (options.latePenalty) choices.latePenalty = parseLatePenalty(*options.latePenalty);
    if (options.due) choices.due = parseDue(*options.due);
    if (options.regrade && !MarksFolder(options.output).isBegun())
        throw app::UsageError(options.output + " has no marks to regrade");
    // Read now, so that a mistake in it stops the run before anything has changed.
    readOverrides(fs::path(options.output) / "overrides.csv");
    return choices;
}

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
    if (!options.force) refuseAnotherLabsBatch(batch, lab);
    return batch;
}

std::vector<Task> waitingIn(const Shard& shard, const std::vector<Task>& tasks) {
    std::vector<Task> waiting;
    for (size_t i = shard.number - 1; i < tasks.size(); i += shard.count) {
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
    const Lab lab = findLabToGrade(options.lab);
    if (options.gpu && lab.speedPoints() > 0 && !hasSolution(lab))
        throw app::UsageError("--gpu times answers against solution.cu, and " + options.lab +
                              " has none. Name the lab's own folder, and not a handout's.");
    const Shard shard = parseShard(options.shard);
    const GradingChoices choices = choicesIn(options);
    const Batch batch = readClass(options, lab);
    const GpuUse gpu = options.gpu ? GpuUse::Required : GpuUse::Never;
    Conditions conditions{choices.seed.value_or(choices.seedIfNew),
                          gpu,
                          options.isolation,
                          {options.submissions, options.output}};
    std::unique_ptr<Grader> grader;
    // A trial, so that a lab or a machine that does not work ties up no folder and undoes no marks.
    const MarksFolder folder(options.output);
    std::unique_ptr<Timekeeper> timekeeper;
    if (!folder.isBegun() || options.regrade) {
        grader = std::make_unique<Grader>(lab, conditions);
        if (lab.speedPoints() > 0) timekeeper = grader->timekeeper(usableCores());
    }
    const BegunBatch begun = folder.begin(lab, batch, choices);
    const RunConfiguration& config = begun.before.config;
    const std::vector<Task> waiting = waitingIn(shard, begun.enrolment.tasks);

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
    if (options.regrade) {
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
    const UndoneBatch undone =
        MarksFolder(options.folder).undo(place.has_filename() ? place : place.parent_path());
    report.set("batch", undone.place);
    report.print("The batch %s is taken back. To bring it in again, grade it again.\n",
                 printableLine(undone.place).c_str());
    reportResults(undone.before, undone.after, report);
}

}  // namespace primer::lab
