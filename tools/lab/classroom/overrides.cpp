#include "lab/classroom/overrides.hpp"

#include <utility>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "app/text.hpp"
#include "lab/classroom/csv.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

bool isOverridesHeader(const CsvRow& row) {
    return row.count("score") > 0 && row.count("id") + row.count("student") > 0;
}

void requireOverridesHeader(const CsvTable& table) {
    const CsvRow& header = table.header();
    if (!isOverridesHeader(header))
        table.refuse(header.line, "the headings must be id or student, then score and note");
    for (const std::string heading : {"id", "student", "score"}) {
        if (header.count(heading) > 1)
            table.refuse(header.line, "two columns have the heading " + heading);
    }
}

// Nothing for a line that only names a student, as a list of the whole class has.
std::optional<Override> overrideIn(const CsvRow& row, const CsvTable& table) {
    const auto cell = [&](const std::string& heading) { return row.at(table.column({heading})); };
    const std::string note = row.at(table.column({"note", "notes"}));
    if (cell("score").empty() && note.empty()) return std::nullopt;
    const std::optional<double> score = parseScore(cell("score"));
    if (!score)
        table.refuse(row.line, "the score is \"" + cell("score") +
                                   "\", but must be a number of points, such as 7 or 7.5");
    if (table.delimiter() == ',' && note.size() <= 2 && parseScore(cell("score") + "," + note))
        table.refuse(row.line, "\"" + cell("score") + "," + note +
                                   "\" could be one score, or a score and a note. Write a decimal "
                                   "point, or put words in the note");
    if (cell("id").empty() && cell("student").empty())
        table.refuse(row.line, "it has neither an id nor a student");
    if (cell("id").empty() && app::contains(printable(cell("student")), "\ufffd"))
        table.refuse(row.line, "the name is not in UTF-8. Save the file as \"CSV UTF-8\"");
    return Override{row.line, cell("id"), cell("student"), *score, printableLine(note)};
}

}  // namespace

std::vector<Override> readOverrides(const fs::path& file) {
    if (!fs::exists(fs::symlink_status(file))) return {};
    const CsvTable table(app::readFile(file, kMaxCsvBytes), file, isOverridesHeader);
    if (table.header().isBlank()) return {};
    requireOverridesHeader(table);
    std::vector<Override> overrides;
    for (const CsvRow& row : table.rows()) {
        if (const std::optional<Override> change = overrideIn(row, table))
            overrides.push_back(*change);
    }
    return overrides;
}

void Override::refuse(const std::string& why) const {
    throw app::UsageError(printableLine(place() + ": " + why));
}

StudentFinder::StudentFinder(std::vector<Student> students) : students_(std::move(students)) {
    for (size_t i = 0; i < students_.size(); ++i) {
        // Where the files have no id, the name of each is often one.
        directory_.addId(i, students_[i].id.empty() ? students_[i].name : students_[i].id);
        directory_.addName(i, students_[i].name);
    }
}

std::optional<size_t> StudentFinder::find(const Override& change) const {
    const Directory::People named = withName(change.student);
    Directory::People people = change.id.empty() ? named : directory_.withId(change.id);
    if (people.size() > 1 && named.size() == 1 && people.count(*named.begin()) > 0) people = named;
    if (people.empty()) return std::nullopt;
    const size_t first = *people.begin();
    if (people.size() > 1)
        change.refuse(change.who() + " could be " + students_[first].label() + " or " +
                      students_[*people.rbegin()].label() +
                      (change.id.empty() ? ". Give the id" : ". Give the name too"));
    if (!named.empty() && named.count(first) == 0)
        change.refuse(change.who() + " is " + students_[first].name + ", not " + change.student);
    return first;
}

// Of folders such as "team-1" and "team_1", the one that is written exactly so.
Directory::People StudentFinder::withName(const std::string& name) const {
    const Directory::People alike = directory_.withName(name);
    Directory::People exact;
    for (const size_t i : alike) {
        if (students_[i].name == composed(name) && students_[i].id.empty()) exact.insert(i);
    }
    return exact.empty() ? alike : exact;
}

}  // namespace primer::lab
