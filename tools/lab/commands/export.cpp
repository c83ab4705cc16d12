// lab export.
#include <algorithm>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/classroom/results.hpp"
#include "lab/classroom/summary.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/text.hpp"
#include "lab/gradebook/encoding.hpp"
#include "lab/gradebook/transfer.hpp"
#include "lab/uploads/file_names.hpp"
#include "lab/uploads/zip.hpp"

namespace primer::lab {
namespace {

void requireSafeToWrite(const fs::path& file, const Request& request) {
    app::requireWritable(file);
    const auto is = [&](const fs::path& other) {
        return !other.empty() && fs::weakly_canonical(fs::absolute(file)) ==
                                     fs::weakly_canonical(fs::absolute(other));
    };
    if (is(request.gradebook))
        throw app::UsageError(file.string() +
                              " is your export, which is the only copy of the old marks. Write to "
                              "another file.");
    for (const char* name :
         {"overrides.csv", "grades.csv", "leaderboard.csv", "run.json", "class.json"}) {
        if (is(fs::path(request.folder) / name))
            throw app::UsageError(file.string() + " belongs to the marks. Write to another file.");
    }
}

void requireExportFlags(const Request& request) {
    if (request.gradebook.empty() && request.feedback.empty())
        throw app::UsageError("give --gradebook with --column and -o, or --feedback, or both");
    if (!request.output.empty()) requireSafeToWrite(request.output, request);
    if (request.feedback.empty()) return;
    if (!hasZipExtension(request.feedback) || request.feedback == request.output)
        throw app::UsageError("--feedback takes the name of a new zip, such as feedback.zip");
    requireSafeToWrite(request.feedback, request);
}

Gradebook readGradebook(const Request& request) {
    std::string text = app::readFile(request.gradebook, kMaxCsvBytes);
    if (!request.encoding.empty()) text = converted(text, request.encoding, "UTF-8");
    if (app::contains(text, std::string(1, '\0')))
        throw app::UsageError(
            request.gradebook +
            " is not CSV in UTF-8. For Blackboard's tab-delimited file or Excel's \"Unicode "
            "Text\", give --encoding UTF-16. Save a workbook as \"CSV UTF-8\" first.");
    return {text, request.gradebook, request.column};
}

// A 10 in a column that is out of 100 would fail a student who had full marks.
double scaleFor(const Request& request, const Terms& terms, const Gradebook& book) {
    if (!request.outOf.empty()) {
        const std::optional<double> outOf = parseScore(request.outOf);
        if (!outOf || *outOf == 0)
            throw app::UsageError("--out-of takes a number of points, not '" + request.outOf + "'");
        if (!terms.maxScore)
            throw app::UsageError(
                request.folder +
                " does not say what the lab is out of. Run lab grade on it again.");
        return *outOf / *terms.maxScore;
    }
    const double maximum = book.maximum().value_or(0);
    if (maximum == 0 || !terms.maxScore || maximum == *terms.maxScore) return 1;
    const std::string theirs = scoreText(maximum);
    if (terms.unassessedPoints > 0 && maximum == *terms.maxScore + terms.unassessedPoints)
        throw app::UsageError(app::format(
            "the column is out of %s, and the marks are out of %d, because speed was not assessed. "
            "So that nobody loses those points, give --out-of %s to scale the marks, or make the "
            "assignment worth %d.",
            theirs.c_str(), *terms.maxScore, theirs.c_str(), *terms.maxScore));
    throw app::UsageError(app::format(
        "the column is out of %s, and the lab is out of %d. Give --out-of %s to scale the marks, "
        "or --out-of %d to write them as they are.",
        theirs.c_str(), *terms.maxScore, theirs.c_str(), *terms.maxScore));
}

// A likely reason why submissions have no row, or nothing.
std::string adviceOnMissingRows(const Results& results, const Gradebook& book) {
    const std::vector<Enrolled>& students = book.students();
    const auto isAnonymous = [](const Row& row) {
        return row.platform == Platform::AnonymousCanvas;
    };
    const auto isNamed = [](const Enrolled& student) { return !student.name.empty(); };
    const auto isGarbled = [](const Enrolled& student) {
        return app::contains(printable(student.name), "\ufffd");
    };
    if (std::any_of(results.rows.begin(), results.rows.end(), isAnonymous))
        return app::format(
            "Canvas's anonymous ids are not in its gradebook. Once it shows the names, download "
            "the submissions again, and grade them into a new folder with --seed %s.\n",
            std::to_string(results.terms.seed).c_str());
    if (std::any_of(students.begin(), students.end(), isGarbled))
        return "The gradebook's names are not in UTF-8. Save it as \"CSV UTF-8\", or give its "
               "--encoding, such as WINDOWS-1252.\n";
    if (book.platform() == Platform::Brightspace &&
        std::none_of(students.begin(), students.end(), isNamed))
        return "Brightspace's submissions are matched by name. Export the grades again with Last "
               "Name and First Name.\n";
    return "";
}

// Returns the file to write.
std::string fillGradebook(const Request& request, Results& results, app::Report& report) {
    const Gradebook book = readGradebook(request);
    const Transfer transfer = planTransfer(results, book, scaleFor(request, results.terms, book));
    const std::string lists =
        listUnder("No submission, so the cell is left as it was:", transfer.noSubmission) +
        listUnder("No score, so the cell is left as it was:", transfer.notGraded) +
        listUnder("Excused in the gradebook, and left so:", transfer.excused) +
        listUnder("Set in overrides.csv:", transfer.overridden) +
        listUnder("Earlier marks that are replaced:", transfer.replacedMarks) +
        listUnder("Not guessed. Put each score in overrides.csv, with the gradebook's id:",
                  transfer.ambiguous) +
        listUnder("Overrides that fit nobody, and are not applied:", transfer.unusedOverrides) +
        listUnder("No row in the gradebook:", transfer.noRow) +
        (transfer.noRow.empty() ? "" : adviceOnMissingRows(results, book));
    if (transfer.noSubmission.size() == book.students().size())
        throw app::UsageError(app::trimmed("no submission fits a row of " + request.gradebook +
                                           ", so nothing was written." +
                                           listUnder("No row in the gradebook:", transfer.noRow) +
                                           adviceOnMissingRows(results, book)));

    report.set("file", request.output);
    report.set("column", book.heading());
    report.set("filled", transfer.scores.size());
    report.set("no_submission", transfer.noSubmission);
    report.set("not_graded", transfer.notGraded);
    report.set("excused", transfer.excused);
    report.set("replaced", transfer.replacedMarks);
    report.set("overridden", transfer.overridden);
    report.set("ambiguous", transfer.ambiguous);
    report.set("no_row", transfer.noRow);
    report.set("unused_overrides", transfer.unusedOverrides);
    report.print("Filled \"%s\" for %zu of %zu students.\n%s\n",
                 printableLine(book.heading()).c_str(), transfer.scores.size(),
                 book.students().size(), lists.c_str());
    const std::string text = book.textWith(transfer.scores);
    return request.encoding.empty() ? text : converted(text, "UTF-8", request.encoding);
}

FileSet feedbackToReturn(const Request& request, const Results& results) {
    FileSet files;
    for (const Row& row : results.rows) {
        if (row.finalStatus() == "pending" || row.finalStatus() == "removed") continue;
        if (row.yieldsToEmail) continue;
        if (fs::path(row.batch) == fs::weakly_canonical(fs::absolute(request.feedback)))
            throw app::UsageError(request.feedback +
                                  " holds the submissions. Choose another name.");
        const std::string text = finalFeedback(request.folder, row);
        if (text.empty())
            throw app::UsageError((fs::path(request.folder) / row.feedback).string() +
                                  " is missing. Run lab grade again.");
        files[row.returnAs.empty() ? fs::path(row.feedback).filename() : fs::path(row.returnAs)] =
            text;
    }
    return files;
}

std::string feedbackZip(const Request& request, const Results& results, app::Report& report) {
    const FileSet files = feedbackToReturn(request, results);
    report.set("feedback", request.feedback);
    report.set("feedback_files", files.size());
    if (request.gradebook.empty()) {
        std::vector<std::string> spare;
        spare.reserve(results.spareOverrides.size());
        for (const Override& change : results.spareOverrides)
            spare.push_back(change.place() + ": " + change.who());
        report.set("unused_overrides", spare);
        const char* heading =
            "Overrides that only the gradebook can match. Without --gradebook, "
            "the feedback leaves them out:";
        report.print("%s", listUnder(heading, spare).c_str());
    }
    try {
        return zipOf(files);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot write " + request.feedback + ": " + error.what());
    }
}

}  // namespace

void exportMarks(const Request& request, app::Report& report) {
    requireExportFlags(request);
    Results results = readResults(request.folder);
    report.set("lab", results.terms.lab);
    // Both are made before either is written, so that a refusal leaves nothing half done.
    const std::string csv =
        request.gradebook.empty() ? "" : fillGradebook(request, results, report);
    const std::string zip = request.feedback.empty() ? "" : feedbackZip(request, results, report);
    report.set("unassessed_points", results.terms.unassessedPoints);
    report.print("%s", unassessedSpeedOf(results.terms).c_str());
    if (!csv.empty()) {
        app::writeFile(request.output, csv);
        report.print("Import %s into the gradebook.\n", request.output.c_str());
    }
    if (!zip.empty()) {
        app::writeFile(request.feedback, zip);
        report.print("Upload %s to the assignment, to return the feedback.\n",
                     request.feedback.c_str());
    }
    const auto pending =
        std::count_if(results.rows.begin(), results.rows.end(),
                      [](const Row& row) { return row.finalStatus() == "pending"; });
    if (pending > 0)
        report.failWithError(app::format(
            "some students are still pending (%td), and were left out. Run lab grade again, and "
            "then export again.",
            pending));
}

}  // namespace primer::lab
