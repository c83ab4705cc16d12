#include "lab/gradebook/gradebook.hpp"
#include "lab/classroom/numbers.hpp"

#include <iconv.h>

#include <array>
#include <cstdint>
#include <regex>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

// std::regex recurses for each letter, and no real heading is this long.
constexpr size_t kLongestHeading = 1000;

// Both are folded.
bool isHeadingFor(const std::string& heading, const std::string& title) {
    static const std::array kForms{
        std::regex(R"((.+) \(\d+\))"),                     // Canvas
        std::regex(R"((.+?) ?(?:\[[^\[]*\] ?)?\|\d+)"),    // Blackboard
        std::regex(R"((.+) points grade(?: <.*>)?)"),      // Brightspace
        std::regex(R"((.+ points grade) <.*>)"),           // the same, by its name for an import
        std::regex(R"((?:assignment: )?(.+) \(real\))")};  // Moodle's gradebook
    if (heading.size() > kLongestHeading) return false;
    for (const std::regex& form : kForms) {
        std::smatch parts;
        if (std::regex_match(heading, parts, form) && app::trimmed(parts[1]) == title) return true;
    }
    return false;
}

// Those whose whole heading is `title` or, failing that, those whose assignment has that title.
std::vector<size_t> columnsTitled(const CsvRow& header, const std::string& title) {
    const std::string wanted = folded(app::trimmed(title));
    std::vector<size_t> exact;
    std::vector<size_t> byTitle;
    for (size_t i = 0; i < header.cells.size(); ++i) {
        const std::string heading = folded(header.at(i));
        if (heading == wanted) exact.push_back(i);
        if (isHeadingFor(heading, wanted)) byTitle.push_back(i);
    }
    return exact.empty() ? byTitle : exact;
}

// Blackboard and Brightspace put the full marks in the heading. Moodle and Blackboard also say
// there if the column is a percentage.
std::optional<double> maximumInHeading(const std::string& heading) {
    static const std::regex kMaximum(R"((?:MaxPoints:|\[[^\[\]:]*: )([\d.,]+))", std::regex::icase);
    for (const char* sign : {"(percentage)", " percentage]"}) {
        if (app::contains(app::lowerCase(heading), sign)) return 100;
    }
    std::smatch parts;
    if (heading.size() > kLongestHeading || !std::regex_search(heading, parts, kMaximum))
        return std::nullopt;
    return parseScore(parts[1]);
}

size_t findColumn(const CsvTable& table, const std::string& fileName, const std::string& title) {
    const CsvRow& header = table.header();
    if (header.isBlank()) throw app::UsageError(fileName + " is empty");
    const std::vector<size_t> found = columnsTitled(header, title);
    if (found.size() == 1) return found.front();
    std::vector<std::string> headings;
    for (size_t i = 0; i < header.cells.size(); ++i) {
        if (found.empty() || isAmong(i, found)) headings.push_back(header.at(i));
    }
    const std::string fault =
        found.empty() ? " has no column \"" + title +
                            "\". Create the assignment before you export, or give one of these:"
                      : " has several columns \"" + title + "\". Give the whole heading of one:";
    throw app::UsageError(app::trimmed(listUnder(fileName + fault, headings)));
}

// The columns that say who each row is about. They also show the platform.
struct PeopleColumns {
    Platform platform = Platform::None;
    std::optional<size_t> platformId;
    std::vector<size_t> otherIds;
    std::optional<size_t> fullName;
    std::optional<size_t> firstName;
    std::optional<size_t> lastName;
    std::optional<size_t> group;

    std::set<size_t> all() const {
        std::set<size_t> columns(otherIds.begin(), otherIds.end());
        for (const auto& column : {platformId, fullName, firstName, lastName, group}) {
            if (column) columns.insert(*column);
        }
        return columns;
    }
};

// "Participant " from "Participant 12".
std::string beforeNumber(const std::string& cell) {
    return cell.substr(0, cell.find_last_not_of("0123456789") + 1);
}

// Whatever the language, the first column has one word and a number, such as "Participant 12".
bool isMoodleWorksheet(const CsvTable& table) {
    const std::string word = table.rows().empty() ? "" : beforeNumber(table.rows().front().at(0));
    return !word.empty() && allOf(table.rows(), [&](const CsvRow& row) {
        return row.at(0) != word && beforeNumber(row.at(0)) == word;
    });
}

bool hasBlackboardsHeadings(const CsvRow& header) {
    return anyOf(header.cells, [](const CsvCell& cell) { return app::contains(cell.text, "] |"); });
}

PeopleColumns peopleColumnsOf(const CsvTable& table) {
    PeopleColumns columns;
    for (const char* heading :
         {"id", "sis user id", "sis login id", "integration id", "id number", "username",
          "student id", "orgdefinedid", "email", "email address"}) {
        if (const auto column = table.column({heading})) columns.otherIds.push_back(*column);
    }
    columns.fullName = table.column({"student", "full name", "name"});
    columns.firstName = table.column({"first name", "firstname"});
    columns.lastName = table.column({"last name", "lastname", "surname"});
    columns.group = table.column({"group"});

    const std::optional<size_t> username = table.column({"username"});
    if (table.column({"orgdefinedid", "end-of-line indicator"})) {
        columns.platform = Platform::Brightspace;
    } else if (table.column({"id"}) && table.column({"student", "sis login id", "section"})) {
        columns.platform = Platform::Canvas;
        columns.platformId = table.column({"id"});
    } else if (username) {
        columns.platform = Platform::Blackboard;
        columns.platformId = username;
    } else if (hasBlackboardsHeadings(table.header())) {
        // In another language, the columns are still in this order.
        columns.platform = Platform::Blackboard;
        columns.lastName = 0;
        columns.firstName = 1;
        columns.platformId = 2;
    } else if (table.column({"identifier"}) || isMoodleWorksheet(table)) {
        columns.platform = Platform::Moodle;
        columns.platformId = table.column({"identifier"}).value_or(0);
        // In another language, the name is still second. Under blind marking there is none.
        if (!table.column({"identifier"}) && !columns.fullName) columns.fullName = 1;
    }
    return columns;
}

Enrolled enrolledIn(const CsvRow& row, size_t place, const PeopleColumns& columns) {
    Enrolled student{place, row.at(columns.fullName), row.at(columns.platformId),
                     {},    {row.at(columns.group)},  ""};
    if (student.name.empty() && !(row.at(columns.lastName) + row.at(columns.firstName)).empty())
        student.name = row.at(columns.lastName) + ", " + row.at(columns.firstName);
    if (columns.platform == Platform::Moodle)
        student.platformId.erase(0, beforeNumber(student.platformId).size());
    if (!student.platformId.empty()) student.ids.push_back(student.platformId);
    for (const size_t column : columns.otherIds) {
        const std::string id = row.at(column);
        if (id.empty() || id == "#") continue;
        student.ids.push_back(id);
        if (app::contains(id, "@")) student.ids.push_back(id.substr(0, id.find('@')));
    }
    return student;
}

std::set<size_t> columnsToImport(const CsvTable& table, const PeopleColumns& people, size_t marks) {
    std::set<size_t> columns = people.all();
    columns.insert(marks);
    // Canvas and Brightspace need the first three. By the last, Moodle notices later changes.
    for (const char* heading :
         {"root account", "section", "end-of-line indicator", "last downloaded from this course"}) {
        if (const auto column = table.column({heading})) columns.insert(*column);
    }
    // Moodle's worksheet is for one assignment, and needs columns whose headings depend on the
    // language.
    for (size_t i = 0; people.platform == Platform::Moodle && i < table.header().cells.size(); ++i)
        columns.insert(i);
    return columns;
}

// Canvas has rows with no id, such as "Points Possible", between the header and the students.
bool isAStudent(const Enrolled& entry, Platform platform) {
    if (platform == Platform::Canvas) return !entry.platformId.empty();
    return !entry.name.empty() || !entry.ids.empty();
}

}  // namespace

std::string Enrolled::label() const {
    if (ids.empty()) return name;
    return name.empty() ? ids.front() : name + " (" + ids.front() + ")";
}

Gradebook::Gradebook(const std::string& text, const std::string& fileName, const std::string& title)
    : table_(text, fileName,
             [&](const CsvRow& row) {
                 return row.cells.size() > 1 && !columnsTitled(row, title).empty();
             }),
      column_(findColumn(table_, fileName, title)) {
    const PeopleColumns columns = peopleColumnsOf(table_);
    if (columns.all().empty())
        table_.refuse(table_.header().line,
                      "no column says who the students are, as ID, Identifier, Username or "
                      "OrgDefinedId would. Use the file that the platform exports, in English. "
                      "Moodle's grading worksheet may be in any language");
    if (isAmong(column_, columns.all()))
        table_.refuse(table_.header().line, "the column " + heading() + " is not one for marks");
    platform_ = columns.platform;
    importedColumns_ = columnsToImport(table_, columns, column_);
    const bool isInEnglish = table_.column({"identifier"}).has_value();
    if (platform_ == Platform::Moodle && table_.column({"grade"}).value_or(column_) != column_)
        table_.refuse(table_.header().line,
                      "the column " + heading() + " is not one for marks. Give --column Grade");
    for (size_t i = 0; i < table_.rows().size(); ++i) {
        const CsvRow& row = table_.rows()[i];
        Enrolled student = enrolledIn(row, i, columns);
        // In another language, the group is in one of the columns between the name and the grade.
        for (size_t j = 2; platform_ == Platform::Moodle && !isInEnglish && j < column_; ++j)
            student.groups.push_back(row.at(j));
        student.value = row.at(column_);
        if (student.value == "(read only)")
            table_.refuse(row.line, "Canvas works out the column " + heading() + " by itself");
        if (isAStudent(student, platform_)) students_.push_back(student);
    }
    if (students_.empty()) throw app::UsageError(fileName + " has headings, but no students");
}

std::string Gradebook::anonymousName() const {
    return beforeNumber(table_.rows().front().at(table_.column({"identifier"}).value_or(0)));
}

std::optional<double> Gradebook::maximum() const {
    const size_t firstStudent = students_.front().row;
    if (platform_ == Platform::Moodle) {
        // In another language it is the column after the grade, if all its cells are one number.
        const size_t column = table_.column({"maximum grade"}).value_or(column_ + 1);
        std::set<std::string> cells;
        for (const CsvRow& row : table_.rows()) cells.insert(row.at(column));
        return cells.size() == 1 ? parseScore(*cells.begin()) : std::nullopt;
    }
    for (size_t i = 0; platform_ == Platform::Canvas && i < firstStudent; ++i) {
        if (const auto points = parseScore(table_.rows()[i].at(column_))) return points;
    }
    return maximumInHeading(heading());
}

// As the file's own numbers do. If it has none, semicolons between cells are the sign of it.
bool Gradebook::usesDecimalCommas() const {
    for (const CsvRow& row : table_.rows()) {
        for (const CsvCell& cell : row.cells) {
            const size_t mark = cell.text.find_first_of(".,");
            if (mark != std::string::npos && parseScore(cell.text)) return cell.text[mark] == ',';
        }
    }
    return table_.delimiter() == ';';
}

std::string Gradebook::importFile(const std::map<size_t, double>& scores) const {
    const char* decimalMark = usesDecimalCommas() ? "," : ".";
    std::map<size_t, std::optional<std::string>> values;
    // Canvas's row "Points Possible" stays.
    for (size_t i = 0; platform_ == Platform::Canvas && i < students_.front().row; ++i)
        values[i] = {};
    for (const auto& [student, score] : scores)
        values[students_[student].row] = replaced(scoreText(score), ".", decimalMark);
    return table_.excerpt(importedColumns_, column_, values);
}

std::string converted(std::string bytes, const std::string& from, const std::string& to) {
    const iconv_t converter = iconv_open(to.c_str(), from.c_str());
    if (reinterpret_cast<intptr_t>(converter) == -1)
        throw app::UsageError("--encoding takes a name such as UTF-16 or WINDOWS-1252, not '" +
                              from + "'");
    // No character takes more than four bytes, and a byte-order mark may come first.
    std::string result(4 * (bytes.size() + 1), '\0');
    char* in = bytes.data();
    char* out = result.data();
    size_t inLeft = bytes.size();
    size_t outLeft = result.size();
    iconv(converter, &in, &inLeft, &out, &outLeft);
    iconv_close(converter);
    if (inLeft > 0) throw app::UsageError("the gradebook is not text in " + from);
    result.resize(result.size() - outLeft);
    return result;
}

}  // namespace primer::lab
