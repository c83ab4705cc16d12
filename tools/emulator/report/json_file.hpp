// Writes a report to the file that an environment variable names, if it names one.
#pragma once

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>

#include "model/fault.hpp"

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

inline void writeTextFile(const char* variable, const std::string& text) {
    const char* path = pathNamedBy(variable);
    if (path != nullptr && !(std::ofstream(path) << text << std::flush))
        stop("error: cannot write " + std::string(path) + ", which " + variable + " names\n");
}

inline void writeJsonFile(const char* variable, const Json& json) {
    if (pathNamedBy(variable) != nullptr) writeTextFile(variable, jsonText(json));
}

}  // namespace primer::emulator
