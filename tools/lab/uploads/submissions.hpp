// What is to be graded for each student: the answer chosen among their uploads, or why there is
// none.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "lab/running/answer.hpp"
#include "lab/uploads/student.hpp"

namespace primer::lab {

// A later attempt never replaces one that comes after it in this list. Other code, such as an
// empty file or another lab's answer, does not name the lab's function.
enum class Content { NoCode, Starter, OtherCode, OwnCode };

// What the names and dates of the files show. Each is empty or 0 where they do not show it.
struct Timing {
    std::string submitted;       // "2024-09-24 21:26:00", from Blackboard and Brightspace
    std::string firstSubmitted;  // when the same code was first handed in
    bool isLate = false;         // what Canvas said of it then
    uint64_t serial = 0;         // Canvas numbers uploads in order
    int64_t modified = 0;        // the file's date, in seconds since 1970
};

// One handing in of a student's work.
struct Attempt {
    std::string file;  // within the class's folder or zip; empty if there is none to grade
    std::string note;  // why there is none, or else which files were passed over
    Content content = Content::NoCode;
    Timing timing;
    std::string fingerprint;  // of all that decides the marks and the feedback
    std::string code;         // a fingerprint that ignores comments and spacing; may be empty
    std::string returnAs;     // the feedback's name in a zip for the platform
};

struct Submission {
    Student student;
    Attempt attempt{};
    Answer answer{};
    fs::path fileName{};  // the student's own name for the answer

    // The lines at the top of the student's feedback.
    std::string heading() const;
};

// What a download's layout shows, besides whose each file is.
struct Layout {
    std::vector<std::string> strays;  // "path: why it is no student's"
    std::vector<std::string> doubts;
    // The students who would be invented if an upload were unzipped among the others.
    std::set<std::string> falseStudents;
};

// One download, or one folder of submissions.
struct Batch : Layout {
    fs::path place;                       // absolute
    std::vector<Submission> submissions;  // one for each student, in order of name
};

// `leftOut` is a folder that is not a student's.
Batch readBatch(const fs::path& folderOrZip, const Lab& lab, const fs::path& leftOut = {});

// For a folder that is all one student's.
Submission findOneSubmission(const fs::path& folder, const Lab& lab);

}  // namespace primer::lab
