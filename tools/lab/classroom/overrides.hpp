// overrides.csv, in which the instructor sets scores by hand. lab only ever reads it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lab/classroom/directory.hpp"
#include "lab/content/files.hpp"
#include "lab/uploads/student.hpp"

namespace primer::lab {

struct Override {
    size_t line;
    std::string id;
    std::string student;
    double score;
    std::string note;

    std::string who() const { return id.empty() ? student : "id " + id; }
    std::string place() const { return "overrides.csv, line " + std::to_string(line); }
    std::string label() const { return place() + ": " + who(); }

    [[noreturn]] void refuse(const std::string& why) const;
};

// None if there is no such file. Throws UsageError, with the line, if it has a mistake.
std::vector<Override> readOverrides(const fs::path& file);

class StudentFinder {
public:
    explicit StudentFinder(std::vector<Student> students);

    // The place in the list of the student whom it names. Throws UsageError if it fits several.
    std::optional<size_t> find(const Override& change) const;

private:
    Directory::People withName(const std::string& name) const;

    std::vector<Student> students_;
    Directory directory_;
};

}  // namespace primer::lab
