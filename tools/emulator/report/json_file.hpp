// Writes a report to the file that an environment variable names, if it names one.
#pragma once

#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>

#include "app/output.hpp"

namespace primer::emulator {

using Json = nlohmann::ordered_json;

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

bool someFileWasNotWritten();

}  // namespace primer::emulator
