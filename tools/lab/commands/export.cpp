// lab export.
#include <algorithm>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "lab/classroom/marks_folder.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/classroom/summary.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/ranges.hpp"
#include "lab/gradebook/transfer.hpp"
#include "lab/uploads/file_tree.hpp"
#include "lab/uploads/zip.hpp"

namespace primer::lab {
namespace {

bool isFeedbackZip(const fs::path& file, std::string_view /*firstBytes*/) {
    bool isAllText = true;
    try {
        visitZip(file, [&](const ZipEntry& entry) {
            isAllText = isAllText && fs::path(entry.name).extension() == ".txt";
        });
    } catch (const app::UsageError&) {
        return false;
    }
    return isAllText;
}

void requireSafeToWrite(const fs::path& file, const app::FileKind& kind,
                        const ExportOptions& options) {
    const MarksFolder around(fs::weakly_canonical(fs::absolute(file)).parent_path());
    if (MarksFolder(options.folder).owns(file) || (around.isBegun() && around.owns(file)))
        throw app::UsageError(file.string() + " belongs to a marks folder. Choose another name.");
    app::requireSafeOutput(file, kind,
                           {options.gradebook, fs::path(options.folder) / "overrides.csv"});
}

void requireExportFlags(const ExportOptions& options) {
    if (options.gradebook.empty() && options.feedback.empty())
        throw app::UsageError("give --gradebook with --column and -o, or --feedback, or both");
    // Blackboard's tab-delimited file ends in .xls, and Excel's in .txt.
    const auto isGradebook = [&](const fs::path& file, std::string_view firstBytes) {
        return app::csvKind().matches(file, firstBytes) ||
               (file.extension() == fs::path(options.gradebook).extension() &&
                app::contains(firstBytes, "\t"));
    };
    if (!options.output.empty())
        requireSafeToWrite(options.output, {"a CSV file", isGradebook}, options);
    if (options.feedback.empty()) return;
    if (!hasZipExtension(options.feedback) || options.feedback == options.output)
        throw app::UsageError("--feedback takes the name of a new zip, such as feedback.zip");
    requireSafeToWrite(options.feedback, {"a zip of feedback", isFeedbackZip}, options);
}

Gradebook readGradebook(const ExportOptions& options) {
    std::string text = app::readFile(options.gradebook, kMaxCsvBytes);
    if (!options.encoding.empty()) text = converted(text, options.encoding, "UTF-8");
    if (app::contains(text, std::string(1, '\0')))
        throw app::UsageError(
            options.gradebook +
            " is not CSV in UTF-8. For Blackboard's tab-delimited file or Excel's \"Unicode "
            "Text\", give --encoding UTF-16. Save a workbook as \"CSV UTF-8\" first.");
    return {text, options.gradebook, options.column};
}

// A 10 in a column that is out of 100 would fail a student who had full marks.
double scaleFor(const ExportOptions& options, const RunConfiguration& config,
                const Gradebook& book) {
    if (!options.outOf.empty()) {
        const std::optional<double> outOf = parseScore(options.outOf);
        if (!outOf || *outOf == 0)
            throw app::UsageError("--out-of takes a number of points, not '" + options.outOf + "'");
        return *outOf / std::max(config.maxScore, 1);
    }
    const double maximum = book.maximum().value_or(0);
    if (maximum == 0)
        throw app::UsageError(app::format(
            "%s does not show what the column is out of. Look that up in the assignment, and give "
            "it as --out-of. The lab is out of %d, and a new assignment in Moodle is out of 100.",
            options.gradebook.c_str(), config.maxScore));
    if (maximum == config.maxScore) return 1;
    const std::string theirs = scoreText(maximum);
    if (config.unassessedPoints > 0 && maximum == config.maxScore + config.unassessedPoints)
        throw app::UsageError(app::format(
            "the column is out of %s, and the marks are out of %d, because speed was not assessed. "
            "So that nobody loses those points, give --out-of %s to scale the marks, or make the "
            "assignment worth %d.",
            theirs.c_str(), config.maxScore, theirs.c_str(), config.maxScore));
    throw app::UsageError(app::format(
        "the column is out of %s, and the lab is out of %d. Give --out-of %s to scale the marks, "
        "or --out-of %d to write them as they are.",
        theirs.c_str(), config.maxScore, theirs.c_str(), config.maxScore));
}

// A likely reason why submissions have no row, or nothing.
std::string adviceOnMissingRows(const Results& results, const Gradebook& book) {
    const std::vector<Enrolled>& students = book.students();
    const auto isAnyFrom = [&](Platform platform) {
        return anyOf(results.grades,
                     [&](const Grade& grade) { return grade.student().platform == platform; });
    };
    const auto isNamed = [](const Enrolled& student) { return !student.name.empty(); };
    const auto isGarbled = [](const Enrolled& student) {
        return app::contains(printable(student.name), "\ufffd");
    };
    if (isAnyFrom(Platform::AnonymousCanvas))
        return app::format(
            "Canvas's anonymous ids are not in its gradebook. Once it shows the names, download "
            "the submissions again, and grade them into a new folder with --seed %s.\n",
            std::to_string(results.config.seed).c_str());
    if (anyOf(students, isGarbled))
        return "The gradebook's names are not in UTF-8. Save it as \"CSV UTF-8\", or give its "
               "--encoding, such as WINDOWS-1252.\n";
    if (book.platform() == Platform::Brightspace && !anyOf(students, isNamed))
        return "Brightspace's submissions are matched by name. Export the grades again with Last "
               "Name and First Name.\n";
    if (book.platform() != Platform::Moodle && isAnyFrom(Platform::Moodle))
        return "Moodle's course gradebook is matched by name. The assignment's grading worksheet "
               "has ids, so use that.\n";
    return "";
}

// Returns the file to write.
std::string fillGradebook(const ExportOptions& options, Results& results, app::Report& report) {
    const Gradebook book = readGradebook(options);
    const Transfer transfer = planTransfer(results, book, scaleFor(options, results.config, book));
    const char* noRow = "No row in the gradebook:";
    if (transfer.noSubmission.size() == book.students().size())
        throw app::UsageError(app::trimmed(
            "no submission fits a row of " + options.gradebook + ", so nothing was written." +
            listUnder(noRow, transfer.noRow) + adviceOnMissingRows(results, book)));

    report.set("file", options.output);
    report.set("column", book.heading());
    report.set("filled", transfer.scores.size());
    report.print("Filled \"%s\" for %zu of %zu students.\n", printableLine(book.heading()).c_str(),
                 transfer.scores.size(), book.students().size());
    reportList(report, "no_submission", transfer.noSubmission,
               "No submission, so the gradebook keeps what it has:");
    reportList(report, "not_graded", transfer.notGraded,
               "No score, so the gradebook keeps what it has:");
    reportList(report, "excused", transfer.excused, "Excused in the gradebook, and left so:");
    reportList(report, "overridden", transfer.overridden, "Set in overrides.csv:");
    reportList(report, "replaced", transfer.replacedMarks, "Earlier marks that are replaced:");
    reportList(report, "ambiguous", transfer.ambiguous,
               "Not guessed. Put each score in overrides.csv, with the gradebook's id:");
    reportList(report, "unused_overrides", transfer.unusedOverrides,
               "Overrides that fit nobody, and are not applied:");
    reportList(report, "no_row", transfer.noRow, noRow);
    report.print("%s\n", transfer.noRow.empty() ? "" : adviceOnMissingRows(results, book).c_str());
    const std::string text = book.importFile(transfer.scores);
    return options.encoding.empty() ? text : converted(text, "UTF-8", options.encoding);
}

std::string feedbackZip(const ExportOptions& options, const Results& results, app::Report& report) {
    FileSet files;
    for (const Grade& grade : results.grades) {
        const RecordedAttempt& attempt = grade.attempt();
        if (grade.status() == Status::Pending || grade.status() == Status::Removed ||
            attempt.feedback.empty())
            continue;
        files[attempt.returnAs.empty() ? grade.record.key + ".txt" : attempt.returnAs] =
            grade.feedback();
    }
    report.set("feedback", options.feedback);
    report.set("feedback_files", files.size());
    if (options.gradebook.empty())
        reportList(report, "unused_overrides",
                   transformed(results.spareOverrides, &Override::label),
                   "Overrides that only the gradebook can match. Without --gradebook, the "
                   "feedback leaves them out:");
    return zipOf(files);
}

}  // namespace

void exportMarks(const ExportOptions& options, app::Report& report) {
    requireExportFlags(options);
    Results results = MarksFolder(options.folder).results();
    report.set("lab", results.config.lab);
    // Both are made before either is written, so that a refusal leaves nothing half done.
    const std::string csv =
        options.gradebook.empty() ? "" : fillGradebook(options, results, report);
    const std::string zip = options.feedback.empty() ? "" : feedbackZip(options, results, report);
    report.set("unassessed_points", results.config.unassessedPoints);
    report.print("%s", unassessedSpeedOf(results.config).c_str());
    if (!csv.empty()) {
        writePrivateFile(options.output, csv);
        report.print("Import %s into the gradebook.\n", options.output.c_str());
    }
    if (!zip.empty()) {
        writePrivateFile(options.feedback, zip);
        report.print("Upload %s to the assignment, to return the feedback.\n",
                     options.feedback.c_str());
    }
    const size_t pending = countIf(
        results.grades, [](const Grade& grade) { return grade.status() == Status::Pending; });
    if (pending > 0)
        report.failWithError(app::format(
            "some students are still pending (%zu), and were left out. Run lab grade again, and "
            "then export again.",
            pending));
}

}  // namespace primer::lab
