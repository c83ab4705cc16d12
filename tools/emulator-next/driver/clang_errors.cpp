#include "driver/clang_errors.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <sstream>

namespace primer::emulator {
namespace {

// Reads "file:line:column: kind: text". A file's name may hold colons too.
std::optional<ClangMessage> messageOfKind(const std::string& line, const std::string& kind) {
    const std::string separator = ": " + kind + ": ";
    const size_t end = line.find(separator);
    if (end == std::string::npos) return std::nullopt;

    Place place{line.substr(0, end)};
    for (int* number : {&place.column, &place.line}) {
        const size_t colon = place.file.rfind(':');
        if (colon == std::string::npos) break;
        *number = std::atoi(place.file.c_str() + colon + 1);
        place.file.erase(colon);
    }
    return ClangMessage{place, line.substr(end + separator.size())};
}

}  // namespace

bool ClangError::isAboutSides() const {
    const auto rejectsCall = [](const ClangMessage& note) {
        return note.says("not viable: call to __");
    };
    return says("reference to __") || says("call to global function") ||
           std::any_of(notes.begin(), notes.end(), rejectsCall);
}

std::vector<ClangError> readClangErrors(const std::string& output) {
    std::vector<ClangError> errors;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        if (const std::optional<ClangMessage> error = messageOfKind(line, "error")) {
            errors.push_back({*error, {}});
        } else if (const std::optional<ClangMessage> note = messageOfKind(line, "note")) {
            if (!errors.empty()) errors.back().notes.push_back(*note);
        }
    }
    return errors;
}

}  // namespace primer::emulator
