// Works out whose each file is, in a class as a course platform or an instructor packs it.
#include <algorithm>
#include <optional>
#include <regex>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/uploads/upload.hpp"

namespace primer::lab {
namespace {

// A receipt starts "Name: First Last (username)", with the first word in the course's language.
std::optional<Student> userInReceipt(const TreeNode& receipt, const std::string& stem) {
    static const std::regex kFirstLine(R"([^:]*: *(.+) \(([^()]+)\) *)");
    constexpr size_t kLongestLine = 300;
    std::string line;
    try {
        line = receipt.text().substr(0, kLongestLine);
    } catch (const app::UsageError&) {
        return std::nullopt;
    }
    line = line.substr(0, line.find_first_of("\r\n"));
    std::smatch parts;
    if (!std::regex_match(line, parts, kFirstLine)) return std::nullopt;
    const std::string ending = "_" + parts[2].str();
    if (stem.size() <= ending.size() || stem.substr(stem.size() - ending.size()) != ending)
        return std::nullopt;
    return Student{parts[1], parts[2]};
}

// Up to the last underscore that they all share, and including it.
std::string sharedStartOf(const std::set<std::string>& stems) {
    const std::string& first = *stems.begin();
    const std::string& last = *stems.rbegin();
    const std::string shared(
        first.begin(), std::mismatch(first.begin(), first.end(), last.begin(), last.end()).first);
    return shared.substr(0, shared.rfind('_') + 1);
}

// Gives each of Blackboard's names in one folder its username as the id. The student's name is the
// username too, if no receipt gives it. Adds to `doubts` where it cannot be sure.
// Throws UsageError if the receipts are for more than one assignment.
void findBlackboardUsers(PlatformNames& names, std::vector<std::string>& doubts) {
    std::set<std::string> stems;
    std::set<std::string> titles;  // each with the underscore that follows it
    std::map<std::string, Student> users;
    for (const auto& [node, name] : names) {
        if (name.platform != Platform::Blackboard) continue;
        const std::string& stem = name.id;
        stems.insert(stem);
        if (node->kind != TreeNode::Kind::File || !isBlackboardReceipt(node->name())) continue;
        if (const std::optional<Student> user = userInReceipt(*node, stem)) {
            users[stem] = *user;
            titles.insert(stem.substr(0, stem.size() - user->id.size()));
        }
    }
    if (stems.empty()) return;
    if (titles.size() > 1)
        throw app::UsageError(printableLine(
            "these files are for more than one Blackboard assignment, because some start with " +
            *titles.begin() + " and some with " + *titles.rbegin() + ". Grade each on its own."));

    const std::string title = titles.empty() ? sharedStartOf(stems) : *titles.begin();
    if (titles.empty() && std::count(title.begin(), title.end(), '_') != 1)
        doubts.push_back(
            "No .txt file from Blackboard says where the title ends and the username "
            "begins. Each username is taken to be what follows \"" +
            title + "\".");
    for (auto& [node, name] : names) {
        if (name.platform != Platform::Blackboard) continue;
        const std::string id = name.id.substr(app::startsWith(name.id, title) ? title.size() : 0);
        const Student& user = users.emplace(name.id, Student{id, id}).first->second;
        name.student = user.name;
        name.id = user.id;
    }
}

// Whether two files or folders of one name have any code in common.
bool sharesAFile(const TreeNode& a, const TreeNode& b) {
    if (a.name() != b.name()) return false;
    for (const TreeNode& ours : a.children) {
        for (const TreeNode& theirs : b.children) {
            if (sharesAFile(ours, theirs)) return true;
        }
    }
    try {
        return a.bytes && b.bytes && a.bytes() == b.bytes();
    } catch (const app::UsageError&) {
        return false;
    }
}

// GitHub Classroom clones into SLUG-submissions/SLUG-USERNAME.
std::string withoutClassroomSlug(const std::string& name, const std::string& folderName) {
    const size_t ending = folderName.rfind("-submissions");
    const std::string slug = folderName.substr(0, ending) + "-";
    const bool hasSlug = ending != std::string::npos && app::startsWith(name, slug) && name != slug;
    return hasSlug ? name.substr(slug.size()) : name;
}

// Brightspace names a group's attempt after the member who made it. The latest stands for them all.
void nameGroupsAfterLatestMember(PlatformNames& names) {
    std::map<std::pair<std::string, std::string>, PlatformName> latest;
    for (const auto& [node, name] : names) {
        PlatformName& known = latest.emplace(std::pair(name.id, name.group), name).first->second;
        if (name.submitted > known.submitted) known = name;
    }
    for (auto& [node, name] : names) {
        if (!name.group.empty()) name.student = latest[{name.id, name.group}].student;
    }
}

// Sorts out the entries of one folder.
class ClassFolder {
public:
    ClassFolder(const TreeNode& folder, std::string name, std::string labName, Ownership& found)
        : folder_(folder),
          name_(std::move(name)),
          labName_(std::move(labName)),
          found_(found),
          platformNames_(platformNamesIn(folder)) {}

    void sort() {
        if (wrapsTheClass(folder_, labName_, found_.doubts)) {
            sortInner(folder_.children.front());
            return;
        }
        std::vector<const TreeNode*> others;
        for (const TreeNode& node : folder_.children) {
            if (node.isCudaFile() || node.kind == TreeNode::Kind::Zip)
                stems_.insert(node.path.stem());
            if (platformNames_.count(&node) > 0) {
                noteIfZip(node);
            } else if (isUnpackedClassZip(node, folder_, labName_)) {
                addStray(node, "the class's zip, which is already unpacked");
            } else if (holdsAClass(node)) {
                sortInner(node);
            } else if (node.name() != "index.html") {  // Brightspace's list of the class
                noteIfZip(node);
                others.push_back(&node);
            }
        }
        addByPlatform();
        addByName(others);
    }

private:
    void sortInner(const TreeNode& node) {
        ClassFolder(node, node.name(), labName_, found_).sort();
    }

    void addStray(const TreeNode& node, const std::string& why) {
        found_.strays.push_back(node.path.string() + ": " + why);
    }

    void noteIfZip(const TreeNode& node) {
        if (node.kind != TreeNode::Kind::Zip) return;
        for (const TreeNode& inner : node.children) {
            zipped_.emplace(inner.name(), std::pair(&node, &inner));
            found_.falseStudents.insert(studentNamedBy(inner));
        }
    }

    void addByPlatform() {
        findBlackboardUsers(platformNames_, found_.doubts);
        nameGroupsAfterLatestMember(platformNames_);
        for (const auto& [node, name] : platformNames_) {
            const Student owner{composed(name.student), name.id, name.platform};
            addUploads({node, name.file, name}, found_.byOwner[owner]);
        }
    }

    std::string studentNamedBy(const TreeNode& node) const {
        if (node.kind == TreeNode::Kind::Folder) return withoutClassroomSlug(node.name(), name_);
        // On its own, "student-1.cu" is a name. Beside "student.cu", it is a resubmission.
        const std::string stem = node.path.stem();
        const std::string base = versionOf(stem, labName_).base;
        const std::string student = withoutLabName(base, labName_);
        return student != base || stems_.count(base) > 0 ? student : stem;
    }

    // Empty if nothing speaks against its being a student's.
    std::string whyLeftOver(const TreeNode& node) const {
        const auto [first, last] = zipped_.equal_range(node.name());
        for (auto entry = first; entry != last; ++entry) {
            const auto [zip, inner] = entry->second;
            if (studentNamedBy(*zip) != studentNamedBy(node) &&
                (!holdsCode(node) || sharesAFile(node, *inner)))
                return "it was unzipped from " + zip->name();
        }
        return isNamedForLab(node.path, labName_) ? "it is named for the lab, not for a student"
                                                  : "";
    }

    void addByName(const std::vector<const TreeNode*>& nodes) {
        std::map<std::string, std::vector<const TreeNode*>> byStudent;
        for (const TreeNode* node : nodes) {
            const std::string why = whyLeftOver(*node);
            if (why.empty()) {
                byStudent[composed(studentNamedBy(*node))].push_back(node);
            } else {
                addStray(*node, why);
            }
        }
        const auto mayBeAnAnswer = [](const TreeNode* node) {
            return node->kind != TreeNode::Kind::File || mayBeMainFile(node->path);
        };
        const auto isAStudent = [&](const auto& entry) {
            return anyOf(entry.second, mayBeAnAnswer);
        };
        const auto hasAnId = [](const auto& entry) { return !entry.first.id.empty(); };
        // Where most names are a platform's, the folder is a download with some files added.
        const bool isDownload = countIf(byStudent, isAStudent) <= countIf(found_.byOwner, hasAnId);
        for (const auto& entry : byStudent) {
            for (const TreeNode* node : entry.second) {
                if (!isAStudent(entry)) {
                    addStray(*node, "it is not an answer");
                } else if (isDownload) {
                    addStray(*node, "it is not named as the platform names submissions");
                } else {
                    const bool isFolder = node->kind == TreeNode::Kind::Folder;
                    addUploads({node, isFolder ? "" : node->name()},
                               found_.byOwner[{entry.first, ""}]);
                }
            }
        }
    }

    const TreeNode& folder_;
    std::string name_;
    std::string labName_;
    Ownership& found_;
    PlatformNames platformNames_;
    std::set<std::string> stems_;  // of the .cu files and zips

    // By name, what is at the top of each zip: the zip, and the entry.
    std::multimap<std::string, std::pair<const TreeNode*, const TreeNode*>> zipped_;
};

// Names such as hw_2_1001_saxpy.cu and hw_2_1002_saxpy.cu have Canvas's form, with one id for all.
// Canvas itself would have renamed the second file.
void refuseChanceCanvasNames(const Ownership& found) {
    if (found.byOwner.size() != 1) return;
    const auto& [owner, uploads] = *found.byOwner.begin();
    std::map<fs::path, const Upload*> byName;
    for (const Upload& upload : uploads) {
        const Upload& first = *byName.emplace(upload.name, &upload).first->second;
        if (owner.platform == Platform::Canvas && first.origin.serial != upload.origin.serial)
            throw app::UsageError(first.node->path.string() + " and " + upload.node->path.string() +
                                  " could be two students' files, or one student's from Canvas. "
                                  "Give each student a folder that has their name.");
    }
}

void noteSharedIds(Ownership& found) {
    std::map<std::pair<Platform, std::string>, std::string> namesById;
    for (const auto& entry : found.byOwner) {
        const Student& owner = entry.first;
        const auto [first, isNew] = namesById.emplace(owner.platformId(), owner.name);
        if (!isNew && !owner.id.empty())
            found.doubts.push_back(first->second + " and " + owner.name + " both have the id " +
                                   owner.id + ". They are graded as two students.");
    }
}

}  // namespace

Ownership findOwners(const TreeNode& root, const std::string& rootName,
                     const std::string& labName) {
    Ownership found;
    found.falseStudents.insert(labName);
    ClassFolder(root, rootName, labName, found).sort();
    refuseChanceCanvasNames(found);
    noteSharedIds(found);
    std::sort(found.strays.begin(), found.strays.end());
    return found;
}

}  // namespace primer::lab
