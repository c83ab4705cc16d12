// Reads a JSON file that a person has typed, and says where any mistake in it is.
#pragma once

#include <string>
#include <vector>

#include "app/json.hpp"
#include "lab/content/files.hpp"

namespace primer::lab {

// Throws UsageError, with the place, if the file is not JSON or repeats a key.
app::Json readTypedJson(const fs::path& file);

// A value that knows its place in the file, such as "cases[2].points". A refusal is a UsageError.
struct Field {
    const app::Json& json;
    std::string file;
    std::string place{};

    [[noreturn]] void refuse(const std::string& why) const;

    bool has(const std::string& key) const { return json.contains(key); }
    Field operator[](const std::string& key) const;  // refuses if there is no such key

    std::vector<Field> items() const;
    std::vector<Field> itemsOf(const std::string& key) const;  // none if there is no such key

    // The position of its text among `choices`.
    size_t choice(const std::vector<std::string>& choices) const;
};

// Refuses the first value that breaks the JSON Schema.
void requireSchema(const Field& top, const app::Json& schema);

}  // namespace primer::lab
