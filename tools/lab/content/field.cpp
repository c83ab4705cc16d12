#include "lab/content/field.hpp"

#include <algorithm>
#include <cmath>

#include "app/errors.hpp"
#include "app/text.hpp"

namespace primer::lab {

void Field::refuse(const std::string& why) const {
    throw app::UsageError(file_ + ": " + (place_.empty() ? "it" : place_) + " " + why);
}

void Field::requireObject() const {
    if (!value_->is_object()) refuse("must be an object, in { }");
}

void Field::allowOnly(const std::vector<std::string>& keys) const {
    requireObject();
    for (const auto& entry : value_->items()) {
        if (std::count(keys.begin(), keys.end(), entry.key()) == 0) {
            refuse("has the unknown key \"" + entry.key() + "\"; it takes " +
                   (keys.empty() ? "none" : app::join(keys, ", ")));
        }
    }
}

std::optional<Field> Field::find(const std::string& key) const {
    requireObject();
    if (!value_->contains(key)) return std::nullopt;
    return Field(value_->at(key), file_, place_.empty() ? key : place_ + "." + key);
}

Field Field::operator[](const std::string& key) const {
    const std::optional<Field> field = find(key);
    if (!field) refuse("needs \"" + key + "\"");
    return *field;
}

std::vector<std::pair<std::string, Field>> Field::entriesOf(const std::string& key) const {
    std::vector<std::pair<std::string, Field>> entries;
    if (const std::optional<Field> object = find(key)) {
        object->requireObject();
        for (const auto& entry : object->value_->items())
            entries.emplace_back(entry.key(), (*object)[entry.key()]);
    }
    return entries;
}

std::vector<Field> Field::items(size_t least, size_t most) const {
    if (!isList() || value_->size() < least || value_->size() > most) {
        refuse(least == most ? app::format("must be a list of %zu items", least)
                             : app::format("must be a list of %zu to %zu items", least, most));
    }
    std::vector<Field> fields;
    for (const app::Json& item : *value_)
        fields.emplace_back(item, file_, app::format("%s[%zu]", place_.c_str(), fields.size()));
    return fields;
}

bool Field::flag(const std::string& key) const {
    const std::optional<Field> field = find(key);
    if (field && !field->value_->is_boolean())
        field->refuse("must be true or false, with no quotes");
    return field && field->value_->get<bool>();
}

std::string Field::text() const {
    if (!isText() || app::trimmed(*value_).empty()) refuse("must be some text, in quotes");
    return *value_;
}

double Field::number(double least, double most) const {
    if (!value_->is_number()) refuse("must be a number, with no quotes");
    const double value = *value_;
    if (value < least || value > most)
        refuse(app::format("must be from %.10g to %.10g", least, most));
    return value;
}

double Field::wholeNumber(double least, double most) const {
    const double value = number(least, most);
    if (value != std::floor(value)) refuse("must be a whole number");
    return value;
}

size_t Field::choice(const std::vector<std::string>& choices) const {
    const auto found = std::find(choices.begin(), choices.end(), text());
    if (found == choices.end()) refuse("must be one of: " + app::join(choices, ", "));
    return found - choices.begin();
}

}  // namespace primer::lab
