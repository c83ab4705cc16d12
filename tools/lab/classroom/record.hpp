// All that a marks folder knows about one student.
#pragma once

#include <array>
#include <numeric>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lab/content/ranges.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/uploads/submissions.hpp"

namespace primer::lab {

// NOLINTNEXTLINE(readability-identifier-naming)
NLOHMANN_JSON_SERIALIZE_ENUM(Platform, {{Platform::None, ""},
                                        {Platform::Canvas, "canvas"},
                                        {Platform::AnonymousCanvas, "canvas-anonymous"},
                                        {Platform::Moodle, "moodle"},
                                        {Platform::Blackboard, "blackboard"},
                                        {Platform::Brightspace, "brightspace"}})

// NOLINTNEXTLINE(readability-identifier-naming)
NLOHMANN_JSON_SERIALIZE_ENUM(Content, {{Content::OwnCode, "own code"},
                                       {Content::OtherCode, "other code"},
                                       {Content::Starter, "starter"},
                                       {Content::NoCode, "no code"}})

enum class Status {
    Pending,
    Graded,
    Unmatched,  // there is no file to grade
    Removed     // its file has left its batch, so it may never have been a student
};

inline const char* nameOf(Status status) {
    return std::array{"pending", "graded", "unmatched", "removed"}.at(static_cast<size_t>(status));
}

// What an attempt earned.
struct Mark {
    std::vector<int> casePoints;
    std::optional<int> speedPoints;  // if speed is assessed
    std::optional<Speed> speed;      // if the answer was timed
    std::vector<std::string> diagnoses;
    bool isStale = false;  // a regrade has set it aside

    int score() const {
        return std::accumulate(casePoints.begin(), casePoints.end(), speedPoints.value_or(0));
    }

    // For each case, and then for any speed.
    std::vector<int> points() const {
        std::vector<int> all = casePoints;
        if (speedPoints) all.push_back(*speedPoints);
        return all;
    }
};

struct RecordedAttempt : Attempt {
    int batch = 0;        // the one that brought it, from 1; 0 if that is not known
    std::string place{};  // the folder or zip in which it was last seen; may be empty
    bool isUndone = false;
    std::optional<Mark> mark{};
    std::string feedback{};

    bool stands() const { return !isUndone; }
};

struct Record {
    Student student;
    std::string key;                          // the name of the student's files in the folder
    std::vector<RecordedAttempt> attempts{};  // the last that is not undone counts
    std::set<std::string> superseded{};       // of replaced answers whose attempts schema 1 lost
    std::optional<int> removedByBatch{};
    bool isInLastBatch = false;

    // False once each batch that had this student is undone. The rest must not be asked then.
    bool isEnrolled() const { return anyOf(attempts, &RecordedAttempt::stands); }

    const RecordedAttempt& attempt() const {
        return *std::find_if(attempts.rbegin(), attempts.rend(),
                             std::mem_fn(&RecordedAttempt::stands));
    }
    RecordedAttempt& attempt() {
        return *std::find_if(attempts.rbegin(), attempts.rend(),
                             std::mem_fn(&RecordedAttempt::stands));
    }

    // Null unless the attempt that counts has a mark that stands.
    const Mark* mark() const {
        const std::optional<Mark>& last = attempt().mark;
        return last && !last->isStale ? &*last : nullptr;
    }

    Status status() const {
        if (removedByBatch) return Status::Removed;
        if (attempt().file.empty()) return Status::Unmatched;
        return mark() != nullptr ? Status::Graded : Status::Pending;
    }

    std::string feedbackFile() const { return "feedback/" + key + ".txt"; }
};

}  // namespace primer::lab
