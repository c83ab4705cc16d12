// Writes a report to the file that an environment variable names, if it names one.
#pragma once

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>

#include "model/fault.hpp"

namespace primer::emulator {

using Json = nlohmann::ordered_json;

inline void writeJsonFile(const char* variable, const Json& json) {
    const char* path = std::getenv(variable);
    if (path == nullptr || *path == '\0') return;
    const std::string text = json.dump(2, ' ', false, Json::error_handler_t::replace);
    if (!(std::ofstream(path) << text << '\n' << std::flush))
        stop("error: cannot write " + std::string(path) + ", which " + variable + " names\n");
}

}  // namespace primer::emulator
