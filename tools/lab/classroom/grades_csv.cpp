// Writes grades.csv, and notices when someone has edited it.
#include "app/errors.hpp"
#include "app/files.hpp"
#include "app/text.hpp"
#include "lab/classroom/csv.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/classroom/results.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

std::string scoreCell(const std::optional<double>& score) {
    return score ? scoreText(*score) : "";
}

std::string gradesCsvOf(const Results& results) {
    const RunConfiguration& config = results.config;
    std::vector<std::string> header{"student", "id", "status", "score", "max_score"};
    for (const std::string& name : config.cases) header.push_back(textCell(name));
    if (config.timesAnswers()) header.push_back(textCell("speed"));
    const size_t endOfPoints = header.size();
    header.insert(header.end(), {"diagnoses", "late", "file", "note", "checked_score", "override",
                                 "override_note", "same_as"});
    if (config.unassessedPoints > 0) header.emplace_back("speed");

    std::vector<std::vector<std::string>> table{header};
    for (const Grade& grade : results.grades) {
        const Mark mark = grade.mark();
        const Override change = grade.overridden.value_or(Override{});
        std::vector<std::string> cells{textCell(grade.student().name), textCell(grade.student().id),
                                       nameOf(grade.status()), scoreCell(grade.score()),
                                       scoreCell(config.maxScore)};
        for (const int points : mark.points()) cells.push_back(std::to_string(points));
        cells.resize(endOfPoints);
        cells.insert(cells.end(), {textCell(app::join(mark.diagnoses, " ")),
                                   grade.isLate ? "late" : "", textCell(grade.attempt().file),
                                   textCell(grade.note()), scoreCell(grade.checkedScore()),
                                   grade.overridden ? scoreText(change.score) : "",
                                   textCell(change.note), textCell(app::join(grade.sameAs, "; "))});
        cells.resize(header.size(), "not assessed");
        table.push_back(cells);
    }
    return csvText(table);
}

std::string withoutApostrophe(const std::string& cell) {
    return cell.substr(app::startsWith(cell, "'") ? 1 : 0);
}

// Saving the file in a spreadsheet rewrites numbers, but is no edit.
bool isSameCell(const std::string& a, const std::string& b) {
    return withoutApostrophe(a) == withoutApostrophe(b) ||
           (parseScore(a) && parseScore(a) == parseScore(b));
}

bool isGradesHeader(const CsvRow& row) {
    return row.count("max_score") > 0;
}

// Compares grades.csv with what lab wrote, in any order of rows and columns.
class EditFinder {
public:
    EditFinder(const std::string& written, const std::string& found, const fs::path& file,
               Edits edits)
        : written_(written, file, isGradesHeader),
          found_(found, file, isGradesHeader),
          edits_(edits) {
        std::map<Student, const CsvRow*> rows;
        for (const CsvRow& row : written_.rows()) rows[studentIn(written_, row)] = &row;
        for (const CsvRow& row : found_.rows()) {
            const auto old = rows.find(studentIn(found_, row));
            compare(old == rows.end() ? CsvRow{} : *old->second, row);
            if (old != rows.end()) rows.erase(old);
        }
        if (edits == Edits::OfScores) return;
        for (const auto& entry : rows)
            others.push_back("the row of " + entry.first.label() + " is gone");
    }

    std::vector<Override> scores;     // each with the words that were typed in its row
    std::vector<std::string> others;  // in words

private:
    static Student studentIn(const CsvTable& table, const CsvRow& row) {
        return {withoutApostrophe(row.at(table.column({"student"}))),
                withoutApostrophe(row.at(table.column({"id"})))};
    }

    void compare(const CsvRow& old, const CsvRow& row) {
        const auto cell = [&](const char* heading) { return row.at(found_.column({heading})); };
        // A run that was stopped leaves such rows, though their records may have marks.
        const bool isBehind = cell("status") == nameOf(Status::Pending) && cell("score").empty();
        const Student student = studentIn(found_, row);
        std::map<std::string, double> numbers;  // by heading
        double casesChange = 0;
        std::vector<std::string> words;
        std::vector<std::string> changes;
        for (size_t i = 0; i < row.cells.size(); ++i) {
            const std::string heading = app::lowerCase(found_.header().at(i));
            const std::optional<size_t> column =
                app::lowerCase(written_.header().at(i)) == heading ? i : written_.column({heading});
            const std::string text = row.at(i);
            if (isSameCell(text, old.at(column)) || (isBehind && text.empty())) continue;
            if (isBehind && heading == "status") continue;
            if (edits_ == Edits::OfAnyKind || heading == "score")
                changes.push_back(heading + " is now \"" + text + "\"");
            const std::optional<double> number = parseScore(text);
            if (number && column) numbers[heading] = *number;
            if (number && isForPoints(column))
                casesChange += *number - parseScore(old.at(column)).value_or(0);
            if (!text.empty() && (!column || app::contains(heading, "note"))) words.push_back(text);
        }
        std::optional<double> score;
        if (casesChange != 0) score = parseScore(cell("score")).value_or(0) + casesChange;
        for (const char* heading : {"checked_score", "score", "override"}) {
            if (numbers.count(heading) > 0) score = numbers[heading];
        }
        if (score) {
            scores.push_back({row.line, student.id, student.name, *score, app::join(words, "; ")});
        } else if (!changes.empty()) {
            others.push_back(student.label() + ": " + app::join(changes, ", "));
        }
    }

    bool isForPoints(const std::optional<size_t>& column) const {
        return column > written_.column({"max_score"}) && column < written_.column({"diagnoses"});
    }

    CsvTable written_;
    CsvTable found_;
    Edits edits_;
};

// With no copy to compare with, a row whose score is its override is taken to be as lab wrote it.
std::vector<Override> overridesShownIn(const std::string& text, const fs::path& file) {
    const CsvTable table(text, file, isGradesHeader);
    std::vector<Override> shown;
    for (const CsvRow& row : table.rows()) {
        const auto cell = [&](const char* heading) {
            return withoutApostrophe(row.at(table.column({heading})));
        };
        const std::optional<double> score = parseScore(cell("override"));
        if (score && score == parseScore(cell("score")))
            shown.push_back({row.line, cell("id"), cell("student"), *score, cell("override_note")});
    }
    return shown;
}

bool isInOverrides(const Override& edit, const std::vector<Override>& overrides) {
    const StudentFinder finder({{edit.student, edit.id}});
    return anyOf(overrides, [&](const Override& change) {
        return change.score == edit.score && app::contains(change.note, printableLine(edit.note)) &&
               finder.find(change);
    });
}

}  // namespace

void writeGradesCsv(const fs::path& folder, const Results& results) {
    const std::string text = gradesCsvOf(results);
    for (const char* name : {"grades.csv", kGradesAsWritten})
        writePrivateFile(folder / name, text, folder);
}

void refuseEditedGrades(const fs::path& folder, const StoredMarks& marks,
                        const std::vector<Override>& overrides, Edits edits) {
    const fs::path file = folder / "grades.csv";
    if (!fs::exists(file)) return;
    const std::string found = app::readFile(file, kMaxCsvBytes);
    std::string written = app::readFileIfPresent(folder / kGradesAsWritten);
    if (found == written) return;
    if (written.empty()) written = gradesCsvOf(resultsOf(marks, overridesShownIn(found, file)));

    const EditFinder finder(written, found, file, edits);
    std::string lines;
    for (const Override& edit : finder.scores) {
        if (isInOverrides(edit, overrides)) continue;
        lines += textCell(edit.id) + "," + textCell(edit.student) + "," + scoreText(edit.score) +
                 "," + textCell(edit.note) + "\n";
    }
    std::string advice;
    if (!lines.empty())
        advice = "\nTo make these scores count, put them in " +
                 (folder / "overrides.csv").string() +
                 ", in place of any lines that it has for the same students:\n\n"
                 "id,student,score,note\n" +
                 lines;
    advice += listUnder("To keep these changes, give grades.csv another name:", finder.others);
    if (advice.empty()) return;
    throw app::UsageError(file.string() + " has been edited, and lab takes no marks from it.\n" +
                          advice +
                          "\nThen run this again. To throw the edits away, delete grades.csv.");
}

}  // namespace primer::lab
