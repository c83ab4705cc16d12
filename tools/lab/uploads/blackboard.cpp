#include "lab/uploads/blackboard.hpp"

#include <algorithm>
#include <optional>
#include <regex>
#include <set>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/uploads/student.hpp"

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

}  // namespace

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

}  // namespace primer::lab
