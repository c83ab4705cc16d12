// The output folder of lab grade. Each student's marks are saved as soon as they are known, so a
// run can be stopped and started again, and several machines can share the folder.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "lab/classroom/enrolment.hpp"
#include "lab/classroom/results.hpp"
#include "lab/marking/grader.hpp"

namespace primer::lab {

// What a run asks for. Where it asks for nothing, the folder keeps what it has.
struct GradingChoices {
    std::optional<uint64_t> seed{};
    bool usesGpu = false;
    bool regrade = false;
    bool force = false;
    std::optional<double> latePenalty{};
    std::optional<std::string> due{};
    uint64_t seedIfNew = freshSeed();
};

struct BegunBatch {
    Enrolment enrolment;
    Results before;  // with no overrides
};

// Whatever changes the folder first throws UsageError if grades.csv has edits that it would lose.
class MarksFolder {
public:
    explicit MarksFolder(fs::path folder) : folder_(std::move(folder)) {}

    bool isBegun() const { return fs::exists(folder_ / "run.json"); }
    fs::path csvFile() const { return folder_ / "grades.csv"; }
    fs::path leaderboardFile() const { return folder_ / "leaderboard.csv"; }
    std::vector<Override> overrides() const { return readOverrides(folder_ / "overrides.csv"); }

    // Whether lab, or the instructor's overrides, would use a file of this path.
    bool owns(const fs::path& file) const;

    // Begins the folder or goes on with it, and enrols the batch. Throws UsageError if the folder
    // has another lab or seed, or, unless it is to regrade, other cases or use of the GPU.
    BegunBatch begin(const Lab& lab, const Batch& batch, const GradingChoices& choices) const;

    void save(const Task& task, const Marks& marks) const;

    // Writes grades.csv and any leaderboard, with whatever any run has saved.
    Results publish() const;

    // Takes back the latest batch from `place`, or from anywhere if that is empty. Returns its
    // place.
    std::string undo(const fs::path& place) const;

    // Changes nothing in the folder.
    Results results() const { return resultsOf(open(Edits::OfScores), overrides()); }

private:
    [[noreturn]] void refuse(const std::string& why, const std::string& remedy) const;
    StoredMarks open(Edits refused = Edits::OfAnyKind) const;
    void configure(StoredMarks& marks, const Lab& lab, const GradingChoices& choices) const;
    void makePrivate() const;
    void store(const StoredMarks& marks) const;
    void show(const Results& results) const;

    fs::path folder_;
};

}  // namespace primer::lab
