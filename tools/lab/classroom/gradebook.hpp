// The output folder of lab grade. Each student's marks are saved as soon as they are known, so a
// run can be stopped and started again, and several machines can share the folder.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "app/json.hpp"
#include "lab/classroom/submissions.hpp"
#include "lab/content/lab.hpp"
#include "lab/marking/marks.hpp"

namespace primer::lab {

// A student's line in grades.csv.
struct Row {
    Submission submission;
    std::string source;  // if submission.file is set
    std::optional<Marks> marks;

    // "graded", "pending", or "unmatched" if there is no file to grade.
    const char* status() const;
};

class Gradebook {
public:
    // Throws UsageError if the folder was begun with another lab, seed or use of the GPU.
    // With no seed given, it keeps the folder's own, or draws one.
    Gradebook(fs::path folder, const Lab& lab, std::optional<uint64_t> seed, bool usesGpu);

    uint64_t seed() const { return seed_; }

    // The saved marks for this very source, if there are any.
    std::optional<Marks> find(const Row& row) const;
    void save(const Row& row, const Marks& marks) const;

    // Fills in every row's marks from the folder, whoever saved them, and writes grades.csv.
    void publish(std::vector<Row>& rows) const;

    fs::path csvFile() const { return folder_ / "grades.csv"; }
    fs::path feedbackFile(const Row& row) const;

private:
    fs::path recordFile(const Row& row) const;
    std::vector<std::string> cellsOf(const Row& row) const;

    fs::path folder_;
    const Lab& lab_;
    uint64_t seed_ = 0;
};

}  // namespace primer::lab
