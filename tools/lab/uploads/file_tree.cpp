#include "lab/uploads/file_tree.hpp"

#include <sys/stat.h>

#include <map>
#include <set>
#include <utility>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "app/text.hpp"
#include "lab/content/lab.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"
#include "lab/running/parallel.hpp"
#include "lab/uploads/student.hpp"
#include "lab/uploads/zip.hpp"

namespace primer::lab {
namespace {

using NodeKind = TreeNode::Kind;

// docs/submissions.md states these limits.
constexpr uint64_t kMaxInnerZipBytes = 256 << 20;
constexpr int kMaxStudentZipDepth = 2;
constexpr size_t kMaxFolderDepth = 12;
constexpr size_t kMaxEntryNameBytes = 1024;

std::string largerThan(uint64_t limit) {
    return "larger than the limit of " + app::bytesText(limit);
}

struct Quota {
    uint64_t left;
    std::string refusal;

    void take(uint64_t amount) {
        throwIfInterrupted();
        if (amount > left) throw app::UsageError(refusal);
        left -= amount;
    }
};

// Of the class, or of one student's zip and the zips within it. Only code and zips are unpacked, so
// only their bytes count.
struct Allowance {
    Quota entries;
    Quota code;
    Quota zips;
};

Allowance allowanceOf(uint64_t entries, uint64_t codeBytes, uint64_t zipBytes) {
    return {{entries, "it has more than the limit of " + std::to_string(entries) + " entries"},
            {codeBytes, "its code is " + largerThan(codeBytes)},
            {zipBytes, "the zips in it are " + largerThan(zipBytes)}};
}

TreeNode closedNode(const fs::path& path, const std::string& why) {
    return {path, NodeKind::Closed, why};
}

TreeNode unreadFile(const fs::path& path, const std::string& why) {
    return {path, NodeKind::File, "", [=]() -> std::string {
                throw app::UsageError(path.filename().string() + " is " + why);
            }};
}

// Throws for a name such as "../other/saxpy.cu", which could pass for another student's file.
std::vector<std::string> partsOfEntry(const std::string& name) {
    if (name.size() > kMaxEntryNameBytes)
        throw app::UsageError("an entry's name is " + largerThan(kMaxEntryNameBytes));
    const fs::path path = replaced(name, "\\", "/");  // as some Windows programs write it
    std::vector<std::string> parts;
    for (const fs::path& part : path) {
        if (part == ".." || path.is_absolute())
            throw app::UsageError("its entry " + printableLine(name) + " leads out of the zip");
        if (!part.empty() && part != ".") parts.push_back(part);
    }
    return parts;
}

// Nodes must come in order, so that the folder that one belongs in is the last that was added.
void graft(TreeNode& root, const std::vector<std::string>& parts, TreeNode node) {
    TreeNode* folder = &root;
    for (size_t i = 0; i + 1 < parts.size(); ++i) {
        std::vector<TreeNode>& children = folder->children;
        if (children.empty() || children.back().kind != NodeKind::Folder ||
            children.back().name() != parts[i])
            children.push_back({folder->path / parts[i], NodeKind::Folder});
        folder = &children.back();
    }
    folder->children.push_back(std::move(node));
}

// `depth` is 0 for the class's zip, 1 for a student's, and 2 for a zip within that.
TreeNode readZipTree(const ZipSource& source, const fs::path& path, int depth,
                     Allowance& allowance);

// A fault here is one student's, and must not stop the class.
TreeNode readStudentZip(const ZipSource& source, const fs::path& path) {
    try {
        Allowance allowance = allowanceOf(10'000, 16 << 20, 64 << 20);
        return readZipTree(source, path, 1, allowance);
    } catch (const std::runtime_error& error) {
        throwIfInterrupted();
        return closedNode(path, error.what());
    }
}

TreeNode readInnerZip(const ZipEntry& entry, const fs::path& path, int depth,
                      Allowance& allowance) {
    if (depth > kMaxStudentZipDepth) return closedNode(path, "it lies within too many zips");
    if (entry.size > kMaxInnerZipBytes)
        return closedNode(path, "it is " + largerThan(kMaxInnerZipBytes));
    allowance.zips.take(entry.size);
    const std::string bytes = entry.read();
    const ZipSource source = std::string_view(bytes);
    return depth == 1 ? readStudentZip(source, path) : readZipTree(source, path, depth, allowance);
}

TreeNode readZipEntry(const ZipEntry& entry, const fs::path& path, int depth,
                      Allowance& allowance) {
    if (entry.isFolder) return {path, NodeKind::Folder};
    if (!entry.isPlainFile) return closedNode(path, "a link");
    if (hasZipExtension(path)) return readInnerZip(entry, path, depth + 1, allowance);
    if (!mayHoldCode(path) && !isBlackboardReceipt(path.filename()))
        return unreadFile(path, "in a zip, and is not named as code is");
    if (entry.size > kMaxTextBytes) return unreadFile(path, largerThan(kMaxTextBytes));
    allowance.code.take(entry.size);
    return {path, NodeKind::File, "", [content = entry.read()] { return content; }};
}

TreeNode readZipTree(const ZipSource& source, const fs::path& path, int depth,
                     Allowance& allowance) {
    std::map<std::vector<std::string>, TreeNode> nodes;
    visitZip(source, [&](const ZipEntry& entry) {
        allowance.entries.take(1);
        std::vector<std::string> parts = partsOfEntry(entry.name);
        if (parts.empty() || anyOf(parts, isClutter)) return;
        const bool isTooDeep = parts.size() > kMaxFolderDepth;
        if (isTooDeep) parts.resize(kMaxFolderDepth);
        const fs::path inner = path / app::join(parts, "/");
        if (isTooDeep) {
            nodes[parts] = closedNode(inner, "it lies within too many folders");
        } else if (nodes.count(parts) == 0) {
            nodes[parts] = readZipEntry(entry, inner, depth, allowance);
            nodes[parts].modified = entry.modified;
        } else if (!entry.isFolder) {
            nodes[parts] = closedNode(inner, "the zip has two files of this name");
        }
    });
    TreeNode zip{path, NodeKind::Zip};
    for (auto& [parts, node] : nodes) graft(zip, parts, std::move(node));
    return zip;
}

TreeNode readDiskFile(const fs::path& file, const fs::path& path, mode_t mode) {
    if (!S_ISREG(mode)) return closedNode(path, S_ISLNK(mode) ? "a link" : "not a plain file");
    if (hasZipExtension(path)) return readStudentZip(file, path);
    return {path, NodeKind::File, "", [file] { return app::readFile(file, kMaxTextBytes); }};
}

TreeNode readFolder(const fs::path& root, const fs::path& path, const fs::path& leftOut,
                    size_t depth, Allowance& allowance) {
    if (depth >= kMaxFolderDepth) return closedNode(path, "it lies within too many folders");
    std::error_code error;
    const std::set<fs::path> files(fs::directory_iterator(root / path, error), {});
    if (error) return closedNode(path, error.message());
    TreeNode folder{path, NodeKind::Folder};
    for (const fs::path& file : files) {
        if (isClutter(file) || fs::equivalent(file, leftOut, error)) continue;
        allowance.entries.take(1);
        struct stat status{};
        lstat(file.c_str(), &status);
        const fs::path inner = path / file.filename();
        folder.children.push_back(S_ISDIR(status.st_mode)
                                      ? readFolder(root, inner, leftOut, depth + 1, allowance)
                                      : readDiskFile(file, inner, status.st_mode));
        folder.children.back().modified = status.st_mtime;
    }
    return folder;
}

}  // namespace

std::string TreeNode::text() const {
    return asText(bytes(), name());
}

TreeNode readTree(const fs::path& folderOrZip, const fs::path& leftOut) {
    const std::string start = "cannot read " + folderOrZip.string() + ": ";
    try {
        Allowance allowance = allowanceOf(200'000, 1ULL << 30, 16ULL << 30);
        std::error_code ignored;
        if (fs::is_regular_file(folderOrZip, ignored))
            return readZipTree(folderOrZip, "", 0, allowance);
        TreeNode folder = readFolder(folderOrZip, "", leftOut, 0, allowance);
        if (folder.kind == NodeKind::Closed) throw app::UsageError(folder.whyClosed);
        return folder;
    } catch (const app::UsageError& error) {
        throw app::UsageError(start + error.what());
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(start + error.what());
    }
}

}  // namespace primer::lab
