// Marks answers to a shipped lab, within the test's own process.
#pragma once

#include <string>

#include "desk.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/marking/grader.hpp"

namespace primer::test {

// On one line, so that a phrase is found wherever the text was wrapped.
inline std::string feedbackOf(const lab::Marks& marks) {
    return lab::replaced(lab::feedbackText(marks), "\n  ", " ");
}

class Marker {
public:
    explicit Marker(const std::string& name)
        : name_(name), grader_(lab::loadLab(kLabs / name), {1}) {}

    lab::Marks mark(const std::string& source) const { return grader_.mark({source}, 1); }

    // The lab's solution with one part replaced, after `extra`.
    std::string solutionWith(const std::string& part, const std::string& replacement,
                             const std::string& extra = "") const {
        return extra + edited(lab::readText(kLabs / name_ / "solution.cu"), part, replacement);
    }

    testing::AssertionResult accepts(const std::string& source) const {
        const lab::Marks marks = mark(source);
        if (marks.areFull()) return testing::AssertionSuccess();
        return testing::AssertionFailure() << lab::feedbackText(marks);
    }

    testing::AssertionResult gives(const std::string& source, int mostPoints,
                                   const std::string& saying) const {
        const lab::Marks marks = mark(source);
        if (marks.score() > mostPoints)
            return testing::AssertionFailure() << lab::feedbackText(marks);
        return has(feedbackOf(marks), saying);
    }

private:
    std::string name_;
    lab::Grader grader_;
};

}  // namespace primer::test
