// Who handed something in, going by the names that course platforms give to uploads, and how
// names are compared.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace primer::lab {

enum class Platform { None, Canvas, AnonymousCanvas, Moodle, Blackboard, Brightspace };

inline bool isCanvas(Platform platform) {
    return platform == Platform::Canvas || platform == Platform::AnonymousCanvas;
}

struct PlatformName {
    Platform platform = Platform::None;
    std::string student{};
    std::string id{};      // Blackboard's is "TITLE_USERNAME" until findOwners has split it
    std::string prefix{};  // all that the platform put before the student's own name for the file
    std::string file{};    // that name; empty for a folder that the platform made
    std::string submitted{};  // "2024-09-24 21:26:00", from Blackboard and Brightspace
    uint64_t serial = 0;      // Canvas numbers uploads in order
    bool isLate = false;
    std::string group{};
};

// Each way to read the name of a file or a folder, the most distinctive first.
std::vector<PlatformName> readingsOf(const std::string& name);

// The .txt file that describes one attempt.
bool isBlackboardReceipt(const std::string& name);

// The name under which the platform takes feedback back. Empty if the name is no platform's.
std::string feedbackNameFor(const PlatformName& name);

struct Student {
    std::string name;
    std::string id{};  // the platform's; may be empty
    Platform platform = Platform::None;

    // The name, and the id if there is one.
    std::string label() const { return id.empty() || id == name ? name : name + " (" + id + ")"; }

    // Different for each student, and fit to be a file's name.
    std::string key() const;

    // Only a platform's own ids can be compared with each other.
    std::pair<Platform, std::string> platformId() const { return {platform, id}; }

    bool operator<(const Student& other) const {
        return std::tie(name, id) < std::tie(other.name, other.id);
    }
};

// `student` is the likeliest owner of `file`. This gives the others whom its name could mean.
std::vector<Student> otherPossibleOwners(const Student& student, const std::string& file);

// Unicode's NFC. A Mac's file names have each accent apart from its letter, and this joins them.
std::string composed(const std::string& text);

// The same for all ways to write a text: in any letter case, and with any kind of space, dash or
// apostrophe.
std::string folded(const std::string& text);

}  // namespace primer::lab
