// overrides.csv, in which the instructor sets scores by hand. lab only ever reads it.
#pragma once

#include <string>
#include <vector>

#include "lab/classroom/row.hpp"

namespace primer::lab {

struct Override {
    size_t line;
    std::string id;
    std::string student;
    double score;
    std::string note;

    std::string who() const;    // "id 12", or the name
    std::string place() const;  // "overrides.csv, line 3"
};

// None if there is no such file. Throws UsageError, with the line, if it has a mistake.
std::vector<Override> readOverrides(const fs::path& file);

void applyOverride(const Override& change, Row& row);

// Returns those that fit no row. Throws UsageError if one fits several rows, or two fit one.
std::vector<Override> applyOverrides(const std::vector<Override>& overrides,
                                     std::vector<Row>& rows);

}  // namespace primer::lab
