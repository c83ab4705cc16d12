#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace primer::app {

using Json = nlohmann::ordered_json;

// File and host names need not be UTF-8, and must not make the output fail.
inline std::string jsonText(const Json& value) {
    return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace primer::app
