// Works out whose each file is, in a folder as Canvas or Moodle unpacks it.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "lab/content/files.hpp"

namespace primer::lab {

struct Owner {
    std::string student;
    std::string id;  // Canvas's or Moodle's; may be empty

    bool operator<(const Owner& other) const {
        return std::tie(student, id) < std::tie(other.student, other.id);
    }
};

struct Upload {
    fs::path path;
    std::string name;  // the student's own, without what Canvas or Moodle put before it
    unsigned long long serial = 0;  // Canvas numbers uploads in order
    bool isLate = false;
};

// Every file belongs to someone, except clutter such as __MACOSX, and the folder `leftOut`.
std::map<Owner, std::vector<Upload>> uploadsByOwner(const fs::path& folder,
                                                    const std::string& labName,
                                                    const fs::path& leftOut);

// For a folder that is all one student's.
std::vector<Upload> uploadsIn(const fs::path& folder);

// "saxpy-2" and "saxpy (2)" are the second resubmission of "saxpy".
struct Versioned {
    std::string base;
    unsigned long version = 0;
};
Versioned versionOf(const std::string& stem, const std::string& labName);

}  // namespace primer::lab
