// A class's marks as they count, with penalties and overrides applied, and as grades.csv.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/json.hpp"
#include "lab/classroom/overrides.hpp"
#include "lab/classroom/record.hpp"
#include "lab/classroom/storage.hpp"

namespace primer::lab {

struct Grade {
    Record record;
    bool isLate = false;
    double latePenalty = 0;  // in percent
    std::optional<int> previousScore{};
    std::optional<Override> overridden{};
    std::vector<std::string> sameAs{};

    const Student& student() const { return record.student; }
    std::string label() const { return record.student.label(); }
    const RecordedAttempt& attempt() const { return record.attempt(); }

    Mark mark() const { return record.mark() != nullptr ? *record.mark() : Mark{}; }
    std::optional<int> checkedScore() const;
    double lessPenalty(int checked) const;
    std::optional<double> earnedScore() const;  // the checked score less any penalty
    std::optional<double> score() const { return overridden ? overridden->score : earnedScore(); }
    Status status() const { return overridden ? Status::Graded : record.status(); }

    std::string note() const;

    // Ends in the score that counts, if that is not the checked one.
    std::string feedback() const;
};

// For --json.
app::Json toJson(const Grade& grade);

struct Results {
    RunConfiguration config;
    std::vector<Grade> grades;             // the last batch, and then the students of earlier ones
    std::vector<Override> spareOverrides;  // those that fit no submission
    std::vector<std::string> identical;    // a line for each group of students with the same code
};

// Throws UsageError if an override fits several students, or two fit one.
Results resultsOf(const StoredMarks& marks, const std::vector<Override>& overrides = {});

// A copy of grades.csv as lab last wrote it.
constexpr const char* kGradesAsWritten = ".grades.csv";

void writeGradesCsv(const fs::path& folder, const Results& results);

enum class Edits { OfScores, OfAnyKind };

// Throws UsageError if grades.csv has edits that overrides.csv does not have too. The message
// gives the lines that it lacks.
void refuseEditedGrades(const fs::path& folder, const StoredMarks& marks,
                        const std::vector<Override>& overrides, Edits edits);

}  // namespace primer::lab
