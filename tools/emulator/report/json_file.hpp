// Writes a report to the file that an environment variable names, if it names one.
#pragma once

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

#include "app/output.hpp"
#include "report/source_lines.hpp"

namespace primer::emulator {

using Json = nlohmann::ordered_json;

inline void to_json(Json& json, const SourceLine& place) {  // NOLINT(readability-identifier-naming)
    json = {{"file", place.file}, {"line", place.line}};
}

// File names need not be UTF-8, and must not make a report fail.
inline std::string jsonText(const Json& json, int indent = 2) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

// Null if the variable is unset or empty.
inline const char* pathNamedBy(const char* variable) {
    const char* path = std::getenv(variable);
    return path == nullptr || *path == '\0' ? nullptr : path;
}

// A bad path gets one message and does not stop the program, which may have faults yet to report.
void writeTextFile(const char* variable, const app::FileKind& kind, const std::string& text);
void writeJsonFile(const char* variable, const Json& json);

inline bool someFileWasNotWritten = false;

}  // namespace primer::emulator
