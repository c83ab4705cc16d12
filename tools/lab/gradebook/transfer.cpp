#include "lab/gradebook/transfer.hpp"

#include <set>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/content/text.hpp"
#include "lab/gradebook/matcher.hpp"

namespace primer::lab {
namespace {

// All that points to one row of the gradebook.
struct Claims {
    std::vector<Row*> submissions;
    const Override* spareOverride = nullptr;
    bool isInDoubt = false;  // a submission is this student's or a namesake's
};

std::string withScore(const Row& row) {
    const std::optional<double> score = row.score();
    return row.label() + ", " + (score ? "score " + scoreText(*score) : row.finalStatus());
}

class TransferPlanner {
public:
    TransferPlanner(const Gradebook& book, double scale)
        : book_(book), matcher_(book), scale_(scale), claims_(book.students().size()) {}

    Transfer plan(Results& results) {
        for (const Override& change : results.spareOverrides) claimFor(change);
        for (Row& row : results.rows) claimFor(row);
        for (size_t i = 0; i < claims_.size(); ++i) settle(i);
        return transfer_;
    }

private:
    std::string labelsOf(const Directory::People& students) const {
        std::vector<std::string> labels;
        for (const size_t i : students) labels.push_back(book_.students()[i].label());
        return app::join(labels, " or ");
    }

    void claimFor(const Override& change) {
        const Match match = matcher_.find(change);
        const auto refuse = [&](const std::string& why) {
            throw app::UsageError(printableLine(change.place() + ": " + why));
        };
        if (match.isAmbiguous)
            refuse(change.who() + " could be " + labelsOf(match.students) + ". Give the id");
        if (match.students.empty())
            transfer_.unusedOverrides.push_back(change.place() + ": " + change.who());
        for (const size_t i : match.students) {
            if (const Override* first = claims_[i].spareOverride)
                refuse(labelsOf({i}) + " already has a score, on line " +
                       std::to_string(first->line));
            claims_[i].spareOverride = &change;
        }
    }

    void claimFor(Row& row) {
        if (row.finalStatus() == "removed") {
            transfer_.notGraded.push_back(row.label() + ": removed, because " + row.file +
                                          " is no longer a submission");
            return;
        }
        const Match match = matcher_.find(row);
        if (match.students.empty()) transfer_.noRow.push_back(withScore(row));
        bool isOpen = false;
        for (const size_t i : match.students) {
            if (match.isAmbiguous) {
                claims_[i].isInDoubt = true;
                isOpen = isOpen || claims_[i].spareOverride == nullptr;
            } else {
                claims_[i].submissions.push_back(&row);
                if (match.students.size() > 1) shared_.insert(&row);
            }
        }
        if (isOpen)
            transfer_.ambiguous.push_back(withScore(row) + ": could be " +
                                          labelsOf(match.students));
    }

    void settle(size_t i) {
        const Enrolled& student = book_.students()[i];
        const Claims& claims = claims_[i];
        if (claims.spareOverride != nullptr) {
            settleByOverride(i, *claims.spareOverride);
        } else if (const Row* row = soleSubmission(i)) {
            settleBySubmission(i, *row);
        } else if (claims.submissions.empty() && !claims.isInDoubt) {
            transfer_.noSubmission.push_back(
                student.label() + (student.value.empty() ? "" : ", who keeps " + student.value));
        } else if (!claims.submissions.empty()) {
            std::vector<std::string> rivals;
            rivals.reserve(claims.submissions.size());
            for (const Row* rival : claims.submissions) rivals.push_back(withScore(*rival));
            transfer_.ambiguous.push_back(student.label() + ": fits " + app::join(rivals, " and "));
        }
    }

    // Among several, the one that the instructor has given a score wins.
    const Row* soleSubmission(size_t i) const {
        const Claims& claims = claims_[i];
        if (claims.submissions.size() == 1) return claims.submissions.front();
        std::vector<const Row*> overridden;
        for (const Row* row : claims.submissions) {
            if (row->overriddenScore) overridden.push_back(row);
        }
        return overridden.size() == 1 ? overridden.front() : nullptr;
    }

    void settleByOverride(size_t i, const Override& change) {
        for (Row* row : claims_[i].submissions) {
            if (shared_.count(row) > 0) continue;  // one member's score is not the group's
            if (row->overriddenScore)
                throw app::UsageError(printableLine(
                    change.place() + ": another line already gives " + row->label() + " a score"));
            if (claims_[i].submissions.size() == 1) applyOverride(change, *row);
        }
        fill(i, change.score);
    }

    void settleBySubmission(size_t i, const Row& row) {
        const Enrolled& student = book_.students()[i];
        const std::optional<double> score = row.score();
        if (!score) {
            transfer_.notGraded.push_back(student.label() + ": " +
                                          (row.status == "pending" ? "pending" : row.note));
        } else if (app::lowerCase(student.value) == "ex" && !row.overriddenScore) {
            transfer_.excused.push_back(withScore(row));
        } else {
            fill(i, *score);
        }
    }

    void fill(size_t i, double labScore) {
        const Enrolled& student = book_.students()[i];
        const double score = roundedToHundredths(labScore * scale_);
        transfer_.scores[i] = score;
        // Platforms have words of their own, such as "Needs Grading", for a cell with no mark.
        const std::optional<double> old = parseScore(student.value);
        if (old && *old != score)
            transfer_.replacedMarks.push_back(student.label() + ": " + student.value + " -> " +
                                              scoreText(score));
    }

    const Gradebook& book_;
    Matcher matcher_;
    double scale_;
    std::vector<Claims> claims_;
    std::set<const Row*> shared_;  // the submissions of groups
    Transfer transfer_;
};

}  // namespace

Transfer planTransfer(Results& results, const Gradebook& book, double scale) {
    return TransferPlanner(book, scale).plan(results);
}

}  // namespace primer::lab
