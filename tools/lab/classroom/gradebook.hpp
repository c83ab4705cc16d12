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

// A student's line in grades.csv. The members' names are the keys of saved records.
struct Row {
    std::string student;
    std::string id;
    std::string status;  // "graded", "pending", or "unmatched" if there is no file to grade
    bool late = false;
    std::string file;
    std::string note;
    std::string feedback;     // its path within the output folder
    std::vector<int> points;  // for each case, if it is graded
    std::vector<std::string> diagnoses;
    std::string fingerprint;  // of the submission

    bool isGraded() const { return status == "graded"; }
    int score() const;
};

app::Json toJson(const Row& row);

class Gradebook {
public:
    static bool isBegun(const fs::path& folder);

    // Throws UsageError if the folder was begun with another lab, seed or use of the GPU.
    // With no seed given, it keeps the folder's own, or draws one.
    Gradebook(fs::path folder, const Lab& lab, std::optional<uint64_t> seed, bool usesGpu);

    uint64_t seed() const { return seed_; }
    fs::path csvFile() const { return folder_ / "grades.csv"; }

    // Whether this very submission has been saved.
    bool has(const Submission& submission) const;

    // With no marks if it has no file.
    void save(const Submission& submission, const std::optional<Marks>& marks) const;

    // Writes grades.csv, with whatever any run has saved. It returns a row for each submission, and
    // after those the students of earlier runs who are no longer among them.
    std::vector<Row> publish(const std::vector<Submission>& submissions) const;

private:
    fs::path recordFile(const Submission& submission) const;
    std::optional<Row> readRecord(const fs::path& file) const;
    std::optional<Row> find(const Submission& submission) const;

    fs::path folder_;
    const Lab& lab_;
    uint64_t seed_ = 0;
};

}  // namespace primer::lab
