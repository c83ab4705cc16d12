// The files that students handed in, and the steps from a download to an answer: where the class
// is, whose each file is, and which files are the answer.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "lab/content/ranges.hpp"
#include "lab/running/answer.hpp"
#include "lab/uploads/file_tree.hpp"
#include "lab/uploads/student.hpp"
#include "lab/uploads/submissions.hpp"

namespace primer::lab {

struct Upload {
    const TreeNode* node;
    fs::path name;  // the student's own path to it, without what the platform put in front
    PlatformName origin{};
    const TreeNode* zip = nullptr;  // the outermost of the student's zips that hold it

    // Sorts uploads by how late they are, in whichever way their platform shows it.
    std::pair<std::string, bool> deadlineOrder() const { return {origin.submitted, origin.isLate}; }
};

using Uploads = std::vector<Upload>;

// All of them, if none passes the test.
template <typename Test>
Uploads preferring(const Uploads& uploads, Test test) {
    Uploads kept = filtered(uploads, test);
    return kept.empty() ? uploads : kept;
}

// Adds a file, or all the files in a folder or a zip.
inline void addUploads(Upload upload, Uploads& uploads) {
    const TreeNode& node = *upload.node;
    if (node.kind == TreeNode::Kind::Zip && upload.zip == nullptr) upload.zip = &node;
    if (node.kind != TreeNode::Kind::Folder && node.children.empty()) uploads.push_back(upload);
    for (const TreeNode& child : node.children)
        addUploads({&child, upload.name / child.name(), upload.origin, upload.zip}, uploads);
}

// For each entry of a folder that has a platform's name.
using PlatformNames = std::map<const TreeNode*, PlatformName>;
PlatformNames platformNamesIn(const TreeNode& folder);

// Whether a folder or a zip has several students' work, going by the names in it.
bool holdsAClass(const TreeNode& node);

// Whether the only entry in `parent` is the class, and not one student. Adds to `doubts`, or
// throws UsageError, if it could be either.
bool wrapsTheClass(const TreeNode& parent, const std::string& labName,
                   std::vector<std::string>& doubts);

// Whether `zip` is the class's own, left behind after it was unpacked into `folder`.
bool isUnpackedClassZip(const TreeNode& zip, const TreeNode& folder, const std::string& labName);

bool holdsCode(const TreeNode& node);

struct Ownership : Layout {
    std::map<Student, Uploads> byOwner;
};

// The result points into the tree. `rootName` is the name of the class's folder or zip.
// Throws UsageError if the layout has two readings that give different students.
Ownership findOwners(const TreeNode& root, const std::string& rootName, const std::string& labName);

// The last upload that could be an answer. A later attempt that has only a report does not count.
// `uploads` must not be empty.
const Upload& latestAttemptAmong(const Uploads& uploads);

// One of `mains` if the choice is clear, and otherwise none or several. `uploads` has the headers.
Uploads candidatesAmong(const Uploads& mains, const Uploads& uploads, const Lab& lab);

struct GatheredAnswer {
    Answer answer;
    Uploads used;  // the main file first
};

// Throws UsageError if a file cannot be read, or if two uploads could be the same header.
GatheredAnswer gatherAnswer(const Upload& main, const Uploads& uploads, const Lab& lab);

}  // namespace primer::lab
