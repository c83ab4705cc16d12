// One file that a student handed in.
#pragma once

#include <vector>

#include "lab/uploads/file_tree.hpp"
#include "lab/uploads/platforms.hpp"

namespace primer::lab {

struct Upload {
    const TreeNode* node;
    fs::path name;  // the student's own path to it, without what the platform put in front
    PlatformName origin{};
    const TreeNode* zip = nullptr;  // the outermost of the student's zips that hold it
};

using Uploads = std::vector<Upload>;

// Adds a file, or all the files in a folder or a zip.
inline void addUploads(Upload upload, Uploads& uploads) {
    const TreeNode& node = *upload.node;
    if (node.kind == TreeNode::Kind::Zip && upload.zip == nullptr) upload.zip = &node;
    if (node.kind != TreeNode::Kind::Folder && node.children.empty()) uploads.push_back(upload);
    for (const TreeNode& child : node.children)
        addUploads({&child, upload.name / child.name(), upload.origin, upload.zip}, uploads);
}

}  // namespace primer::lab
