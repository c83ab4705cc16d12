#include "lab/uploads/student.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/running/answer.hpp"

namespace primer::lab {
namespace {

// Text that is not UTF-8 stays as it is.
std::string normalised(const std::string& text, int options) {
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t length =
        utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                     static_cast<utf8proc_ssize_t>(text.size()), &bytes,
                     static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
    const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
    return length < 0 ? text : std::string(bytes, bytes + length);
}

}  // namespace

std::string composed(const std::string& text) {
    return normalised(text, 0);
}

std::string folded(const std::string& text) {
    return normalised(app::lowerCase(text),
                      UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE | UTF8PROC_LUMP);
}

std::vector<Student> otherPossibleOwners(const Student& student, const std::string& file) {
    std::vector<Student> others;
    const auto add = [&](const std::string& name, const std::string& id) {
        if (id != student.id) others.push_back({name, id, student.platform});
    };
    for (const fs::path& part : fs::path(file)) {
        for (const PlatformName& name : readingsOf(part)) {
            if (name.platform != student.platform) continue;
            if (name.platform == Platform::Canvas) add(name.student, name.id);
            // With no receipt to name the user, any underscore could end Blackboard's title.
            if (name.platform != Platform::Blackboard || student.name != student.id) continue;
            for (size_t at = 0; (at = name.id.find('_', at) + 1) > 0;)
                add(name.id.substr(at), name.id.substr(at));
        }
    }
    return others;
}

std::string Student::key() const {
    constexpr size_t kMostBytes = 150;
    // Blackboard's names come from its receipts, which another batch may lack.
    const std::string& start = platform == Platform::Blackboard ? id : name;
    const std::string whole = id.empty() ? start : start + " (" + id + ")";
    const std::string fit = printableLine(whole.substr(0, kMostBytes));
    // The mark keeps apart names that have become alike, and a folder that is named like a key.
    const bool isPlain = fit == whole && !app::contains(start, "(");
    return isPlain ? whole : fit + " " + fingerprintOf(start + "/" + id).substr(0, 8);
}

}  // namespace primer::lab
