// Reads a JSON file that a person has typed, and says where any mistake in it is.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/json.hpp"
#include "lab/content/files.hpp"

namespace primer::lab {

// Throws UsageError, with the place, if the file is not JSON or repeats a key.
app::Json readTypedJson(const fs::path& file);

// A value that knows its place in the file. Every function throws UsageError if the value is not
// of the kind that it asks for.
class Field {
public:
    Field(const app::Json& value, std::string file, std::string place = "")
        : value_(&value), file_(std::move(file)), place_(std::move(place)) {}

    [[noreturn]] void refuse(const std::string& why) const;

    // A misspelt key must not pass for a missing one.
    void allowOnly(const std::vector<std::string>& keys) const;
    Field operator[](const std::string& key) const;
    std::optional<Field> find(const std::string& key) const;

    std::vector<Field> items(size_t least, size_t most) const;

    // Of the object or the list under `key`; none if there is no such key.
    std::vector<std::pair<std::string, Field>> entriesOf(const std::string& key) const;
    std::vector<Field> itemsOf(const std::string& key, size_t least, size_t most) const;

    // False if there is no such key.
    bool flag(const std::string& key) const;

    bool isText() const { return value_->is_string(); }
    bool isList() const { return value_->is_array(); }
    std::string text() const;
    double number(double least, double most) const;
    double wholeNumber(double least, double most) const;

    // The position of its text among `choices`.
    size_t choice(const std::vector<std::string>& choices) const;

private:
    void requireObject() const;

    const app::Json* value_;
    std::string file_;
    std::string place_;
};

}  // namespace primer::lab
