// Decides what goes into each cell of the gradebook's column, and what the instructor must be told.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lab/classroom/directory.hpp"
#include "lab/classroom/results.hpp"
#include "lab/gradebook/gradebook.hpp"

namespace primer::lab {

struct Match {
    Directory::People students;  // places in the gradebook's students()
    bool isAmbiguous = false;    // it is one of them; otherwise it is all of them, as a group is
};

// Finds the gradebook's row for a submission or an override.
class Matcher {
public:
    explicit Matcher(const Gradebook& book);

    Match find(const Grade& grade) const;
    Match find(const Override& change) const;
    Match findByLoginOrName(const std::string& text) const;

private:
    Match findById(const Grade& grade) const;
    Match findInMoodle(const Student& student) const;
    Match findMoodleGroup(const std::string& name) const;

    const Gradebook& book_;
    Directory byPlatformId_;
    Directory byAnything_;
};

struct Transfer {
    std::map<size_t, double> scores;  // by place in the gradebook's students()

    // A line for each.
    std::vector<std::string> noSubmission;
    std::vector<std::string> noRow;
    std::vector<std::string> unusedOverrides;
    std::vector<std::string> ambiguous;
    std::vector<std::string> notGraded;
    std::vector<std::string> excused;
    std::vector<std::string> replacedMarks;
    std::vector<std::string> overridden;
};

// Every score is multiplied by `scale`. An override that names a student as only the gradebook
// does is also applied to that student's grade in `results`. There too, an emailed file that
// counts takes over the name of the upload's feedback.
Transfer planTransfer(Results& results, const Gradebook& book, double scale);

}  // namespace primer::lab
