// One file that a student handed in.
#pragma once

#include <utility>
#include <vector>

#include "lab/content/ranges.hpp"
#include "lab/uploads/file_tree.hpp"
#include "lab/uploads/platforms.hpp"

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

}  // namespace primer::lab
