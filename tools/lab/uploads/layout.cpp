// Finds the folders whose entries are the students' uploads. Unpacking a download often puts
// other folders round them.
#include <algorithm>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/uploads/upload.hpp"

namespace primer::lab {
namespace {

std::set<std::string> namesIn(const TreeNode& folder) {
    std::set<std::string> names;
    for (const TreeNode& node : folder.children) names.insert(node.name());
    return names;
}

bool holdsAnAnswer(const TreeNode& node) {
    return node.isCudaFile() || anyOf(node.children, holdsAnAnswer);
}

// One student's folder has a file named for the lab, or has .cu files in only one place.
bool mayBeAPlainClass(const TreeNode& folder, const std::string& labName) {
    const auto isTheAnswer = [&](const TreeNode& node) {
        return node.isCudaFile() && isNamedForLab(node.path, labName);
    };
    return !anyOf(folder.children, isTheAnswer) && countIf(folder.children, holdsAnAnswer) > 1;
}

}  // namespace

bool holdsCode(const TreeNode& node) {
    return node.isContainer() ? anyOf(node.children, holdsCode) : mayHoldCode(node.path);
}

PlatformNames platformNamesIn(const TreeNode& folder) {
    std::map<const TreeNode*, std::vector<PlatformName>> readings;
    std::map<Platform, size_t> votes;
    std::vector<uint64_t> serials;
    for (const TreeNode& node : folder.children) {
        const std::vector<PlatformName>& all = readings[&node] = readingsOf(node.name());
        if (all.empty()) continue;
        if (all.size() == 1 && all.front().serial > 0) serials.push_back(all.front().serial);
        if (node.kind != TreeNode::Kind::Folder || !isCanvas(all.front().platform))
            ++votes[all.front().platform];
    }
    // Canvas makes no folders, so one with such a name must be a student's zip, unpacked.
    const std::set<std::string> names = namesIn(folder);
    const auto mayBeUnpacked = [&](const TreeNode& node, Platform platform) {
        return names.count(node.name() + ".zip") > 0 || 2 * votes[platform] >= names.size();
    };

    // A student can name a file as another platform would, but cannot rename the whole class. And
    // one class's uploads to Canvas have serial numbers that are close together.
    std::sort(serials.begin(), serials.end());
    const uint64_t typical = serials.empty() ? 0 : serials[serials.size() / 2];
    const auto likelihood = [&](const PlatformName& name) {
        const bool isTypical =
            name.serial == 0 || (2 * name.serial > typical && name.serial < 2 * typical);
        return std::pair(votes[name.platform], typical > 0 && isTypical);
    };

    PlatformNames chosen;
    for (const auto& [node, all] : readings) {
        const auto best = std::max_element(
            all.begin(), all.end(),
            [&](const auto& a, const auto& b) { return likelihood(a) < likelihood(b); });
        if (best == all.end()) continue;
        if (node->kind != TreeNode::Kind::Folder || !isCanvas(best->platform) ||
            mayBeUnpacked(*node, best->platform))
            chosen[node] = *best;
    }
    return chosen;
}

bool holdsAClass(const TreeNode& node) {
    std::set<std::string> ids;
    for (const auto& entry : platformNamesIn(node)) {
        // A student's "lab_1_2_final.cu" has Canvas's form by chance. The other forms are surer.
        if (entry.second.platform != Platform::Canvas) return true;
        ids.insert(entry.second.id);
    }
    return ids.size() > 1;
}

bool wrapsTheClass(const TreeNode& parent, const std::string& labName,
                   std::vector<std::string>& doubts) {
    if (parent.children.size() != 1 || !platformNamesIn(parent).empty()) return false;
    const TreeNode& only = parent.children.front();
    if (only.children.empty()) return false;
    if (app::contains(app::lowerCase(only.name()), "submissions") ||
        platformNamesIn(only).size() == only.children.size())
        return true;
    if (only.children.size() == 1 && holdsAClass(only.children.front())) return true;
    if (holdsAClass(only)) return true;
    if (!mayBeAPlainClass(only, labName)) return false;

    const std::string name = printableLine(only.path);
    if (parent.kind != TreeNode::Kind::Zip)
        throw app::UsageError(name +
                              " could hold the class or one student's work. If it is the class, "
                              "give it as SUBMISSIONS. If it is a student's, leave only the answer "
                              "and its headers in it.");
    doubts.push_back("The zip holds only " + name +
                     ", which is taken to be the class, and not one student.");
    return true;
}

bool isUnpackedClassZip(const TreeNode& zip, const TreeNode& folder, const std::string& labName) {
    if (zip.kind != TreeNode::Kind::Zip) return false;
    const std::set<std::string> beside = namesIn(folder);
    const size_t unpacked =
        countIf(zip.children, [&](const TreeNode& node) { return beside.count(node.name()) > 0; });
    if (holdsAClass(zip))
        return unpacked == zip.children.size() || beside.count(zip.path.stem()) > 0;
    return mayBeAPlainClass(zip, labName) && 2 * unpacked > beside.size();
}

}  // namespace primer::lab
