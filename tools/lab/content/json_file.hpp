// Reads a JSON file that a person has typed.
#pragma once

#include <string>
#include <vector>

#include "app/json.hpp"
#include "lab/content/files.hpp"

namespace primer::lab {

struct TypedJson {
    app::Json value;
    std::vector<std::string> repeatedKeys;  // such as "cases[2].points"; the last value is kept
};

// Throws UsageError, with the line, if the file is not JSON.
TypedJson readTypedJson(const fs::path& file);

}  // namespace primer::lab
