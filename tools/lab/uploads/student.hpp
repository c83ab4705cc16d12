// Who handed something in, and how names are compared.
#pragma once

#include <string>
#include <tuple>

#include "lab/uploads/platforms.hpp"

namespace primer::lab {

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

// Unicode's NFC. A Mac's file names have each accent apart from its letter, and this joins them.
std::string composed(const std::string& text);

// The same for all ways to write a text: in any letter case, and with any kind of space, dash or
// apostrophe.
std::string folded(const std::string& text);

}  // namespace primer::lab
