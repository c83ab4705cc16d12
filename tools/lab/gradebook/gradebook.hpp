// A gradebook as Canvas, Moodle, Blackboard or Brightspace exports it, with one column to fill.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lab/classroom/csv.hpp"
#include "lab/uploads/student.hpp"

namespace primer::lab {

// A row that is a student's.
struct Enrolled {
    size_t row;
    std::string name;
    std::string platformId;        // the one in the names of that platform's files, if it is here
    std::vector<std::string> ids;  // that one, and any usernames and student numbers
    std::vector<std::string> groups;  // the cells that may name their group
    std::string value;                // in the column to fill

    std::string label() const;
};

class Gradebook {
public:
    // Throws UsageError unless it has one column with this title, and a way to tell who is who.
    Gradebook(const std::string& text, const std::string& fileName, const std::string& title);

    Platform platform() const { return platform_; }
    const std::vector<Enrolled>& students() const { return students_; }
    std::string heading() const { return table_.header().at(column_); }

    // What Moodle calls everyone under blind marking: "Participant", in the file's language.
    std::string anonymousName() const;

    // The column's full marks, if the file gives them.
    std::optional<double> maximum() const;

    // The file to import. It has no cell but these scores that could undo a mark which was entered
    // after the export. The keys are places in students().
    std::string importFile(const std::map<size_t, double>& scores) const;

private:
    bool usesDecimalCommas() const;

    CsvTable table_;
    size_t column_;
    Platform platform_;
    std::set<size_t> importedColumns_;
    std::vector<Enrolled> students_;
};

// For a gradebook that is not in UTF-8. The names of the encodings are iconv's.
// Throws UsageError if one is unknown, or the bytes do not fit it.
std::string converted(std::string bytes, const std::string& from, const std::string& to);

}  // namespace primer::lab
