// Writes grades.csv, and notices when someone has edited it.
#pragma once

#include "lab/classroom/results.hpp"

namespace primer::lab {

// A copy of grades.csv as lab last wrote it.
constexpr const char* kGradesAsWritten = ".grades.csv";

void writeGradesCsv(const fs::path& folder, const Results& results);

enum class Edits { OfScores, OfAnyKind };

// Throws UsageError if grades.csv has edits that overrides.csv does not have too. The message
// gives the lines that it lacks.
void refuseEditedGrades(const fs::path& folder, const StoredMarks& marks,
                        const std::vector<Override>& overrides, Edits edits);

}  // namespace primer::lab
