#include "lab/gradebook/transfer.hpp"

#include <set>

#include "app/text.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/content/ranges.hpp"

namespace primer::lab {
namespace {

// All that points to one row of the gradebook.
struct Claims {
    std::vector<Grade*> submissions;
    const Override* spareOverride = nullptr;
    bool isInDoubt = false;  // a submission is this student's or a namesake's
};

std::string withScore(const Grade& grade) {
    const std::optional<double> score = grade.score();
    return grade.label() + ", " + (score ? "score " + scoreText(*score) : nameOf(grade.status()));
}

bool namesTheStudentOf(const Override& change, const Grade& grade) {
    Directory directory;
    directory.addName(0, grade.student().name);
    return !directory.withName(change.student).empty();
}

class TransferPlanner {
public:
    TransferPlanner(const Gradebook& book, double scale)
        : book_(book), matcher_(book), scale_(scale), claims_(book.students().size()) {}

    Transfer plan(Results& results) {
        maxScore_ = results.config.maxScore;
        for (const Override& change : results.spareOverrides) claimFor(change);
        for (Grade& grade : results.grades) {
            if (grade.overridden) requireOneMeaning(*grade.overridden, grade);
            claimFor(grade);
        }
        for (size_t i = 0; i < claims_.size(); ++i) settle(i);
        return transfer_;
    }

private:
    std::string labelsOf(const Directory::People& students) const {
        const auto labelOf = [&](size_t i) { return book_.students()[i].label(); };
        return app::join(transformed(students, labelOf), " or ");
    }

    // The files and the gradebook may each have numbers of their own, and those can overlap.
    void requireOneMeaning(const Override& change, const Grade& grade) const {
        // A namesake who has handed in nothing is only in the gradebook.
        if (const Match named = matcher_.find(change); change.id.empty() && named.isAmbiguous)
            change.refuse(change.who() + " could be " + labelsOf(named.students) + ". Give the id");
        if (change.id.empty() || namesTheStudentOf(change, grade)) return;
        const Directory::People owners = matcher_.find(grade).students;
        Directory::People others = matcher_.find(change).students;
        for (const size_t i : owners) others.erase(i);
        if (!others.empty())
            change.refuse(change.who() + " could be " + grade.label() + " in the marks, or " +
                          labelsOf(others) +
                          " in the gradebook. For the first, add the name. "
                          "For the second, give a username or an email address");
        requireThatTheNameAgrees(change, owners);
    }

    void requireThatTheNameAgrees(const Override& change, const Directory::People& students) const {
        const Directory::People named = matcher_.findByLoginOrName(change.student).students;
        const auto isNamed = [&](size_t i) { return named.count(i) > 0; };
        if (!named.empty() && !students.empty() && !anyOf(students, isNamed))
            change.refuse(change.who() + " is " + labelsOf(students) + ", not " + change.student);
    }

    void claimFor(const Override& change) {
        const Match match = matcher_.find(change);
        if (match.isAmbiguous)
            change.refuse(change.who() + " could be " + labelsOf(match.students) + ". Give the id");
        requireThatTheNameAgrees(change, match.students);
        if (match.students.empty()) transfer_.unusedOverrides.push_back(change.label());
        for (const size_t i : match.students) {
            if (const Override* first = claims_[i].spareOverride)
                change.refuse(labelsOf({i}) + " already has a score, on line " +
                              std::to_string(first->line));
            claims_[i].spareOverride = &change;
        }
    }

    void claimFor(Grade& grade) {
        if (grade.status() == Status::Removed) {
            transfer_.notGraded.push_back(grade.label() + ": removed, because " +
                                          grade.attempt().file + " is no longer a submission");
            return;
        }
        const Match match = matcher_.find(grade);
        if (match.students.empty()) transfer_.noRow.push_back(withScore(grade));
        bool isOpen = false;
        for (const size_t i : match.students) {
            if (match.isAmbiguous) {
                claims_[i].isInDoubt = true;
                isOpen = isOpen || claims_[i].spareOverride == nullptr;
            } else {
                claims_[i].submissions.push_back(&grade);
                if (match.students.size() > 1) shared_.insert(&grade);
            }
        }
        if (isOpen)
            transfer_.ambiguous.push_back(withScore(grade) + ": could be " +
                                          labelsOf(match.students));
    }

    void settle(size_t i) {
        const Enrolled& student = book_.students()[i];
        const Claims& claims = claims_[i];
        if (claims.spareOverride != nullptr) {
            settleByOverride(i, *claims.spareOverride);
        } else if (Grade* grade = soleSubmission(i)) {
            returnFeedbackOf(*grade, i);
            settleBySubmission(i, *grade);
        } else if (claims.submissions.empty() && !claims.isInDoubt) {
            transfer_.noSubmission.push_back(
                student.label() + (student.value.empty() ? "" : ", who keeps " + student.value));
        } else if (!claims.submissions.empty()) {
            const auto others = transformed(claims.submissions,
                                            [](const Grade* other) { return withScore(*other); });
            transfer_.ambiguous.push_back(student.label() + ": fits " + app::join(others, " and "));
        }
    }

    // Among several, the one that the instructor has given a score wins. So does a file that came
    // by email, if the others had no code of the student's own.
    Grade* soleSubmission(size_t i) const {
        const Claims& claims = claims_[i];
        if (claims.submissions.size() == 1) return claims.submissions.front();
        const auto overridden = filtered(
            claims.submissions, [](const Grade* grade) { return grade->overridden.has_value(); });
        const auto answered = filtered(claims.submissions, [](const Grade* grade) {
            return grade->status() != Status::Unmatched &&
                   grade->attempt().content > Content::Starter;
        });
        if (overridden.size() == 1) return overridden.front();
        const bool isOneByEmail =
            answered.size() == 1 && answered.front()->student().platform == Platform::None;
        return isOneByEmail ? answered.front() : nullptr;
    }

    // The platform delivers feedback only under an upload's name, so an emailed file borrows that.
    void returnFeedbackOf(Grade& counted, size_t i) const {
        std::string& returnAs = counted.record.attempt().returnAs;
        for (Grade* upload : claims_[i].submissions) {
            if (!returnAs.empty()) return;
            if (upload->attempt().returnAs.empty() || shared_.count(upload) > 0) continue;
            returnAs = upload->attempt().returnAs;
            upload->record.attempt().feedback.clear();
        }
    }

    void settleByOverride(size_t i, const Override& change) {
        for (Grade* grade : claims_[i].submissions) {
            if (shared_.count(grade) > 0) continue;  // one member's score is not the group's
            if (grade->overridden)
                change.refuse("another line already gives " + grade->label() + " a score");
            if (claims_[i].submissions.size() == 1) grade->overridden = change;
        }
        fillWithOverride(i, change.score);
    }

    void settleBySubmission(size_t i, const Grade& grade) {
        const Enrolled& student = book_.students()[i];
        const std::optional<double> score = grade.score();
        if (!score) {
            transfer_.notGraded.push_back(student.label() + ": " +
                                          (grade.status() == Status::Pending
                                               ? nameOf(grade.status())
                                               : grade.attempt().note));
        } else if (grade.overridden) {
            fillWithOverride(i, *score);
        } else if (app::lowerCase(student.value) == "ex") {
            transfer_.excused.push_back(withScore(grade));
        } else {
            fill(i, *score);
        }
    }

    void fillWithOverride(size_t i, double labScore) {
        const bool isAboveFull = labScore > maxScore_;
        transfer_.overridden.push_back(book_.students()[i].label() + ": " + scoreText(labScore) +
                                       (isAboveFull ? ", which is more than full marks" : ""));
        fill(i, labScore);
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
    int maxScore_ = 0;
    std::vector<Claims> claims_;
    std::set<const Grade*> shared_;  // the submissions of groups
    Transfer transfer_;
};

}  // namespace

Transfer planTransfer(Results& results, const Gradebook& book, double scale) {
    return TransferPlanner(book, scale).plan(results);
}

}  // namespace primer::lab
