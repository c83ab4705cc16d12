#include "lab/content/json_file.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

// An object or a list that the parser is inside.
struct Level {
    bool isList;
    size_t items = 0;
    std::string key{};
    std::set<std::string> keys{};
};

std::string placeIn(const std::vector<Level>& levels) {
    std::string text;
    for (const Level& level : levels) {
        text += level.isList ? app::format("[%zu]", level.items)
                             : (text.empty() ? "" : ".") + level.key;
    }
    return text;
}

std::string describeSyntaxError(const std::string& text, const app::Json::parse_error& error) {
    constexpr size_t kMostLetters = 120;
    const size_t end = std::clamp<size_t>(error.byte, 1, text.size());
    const std::vector<std::string> lines = linesOf(text.substr(0, end));
    const std::string& line = lines.back();

    // The library's message is "[its code] parse error at PLACE: CAUSE; last read: TEXT".
    std::string cause = error.what();
    cause = cause.substr(cause.find(": ") + 2);
    cause = cause.substr(0, cause.find("; last read"));
    return app::format(":%zu: ", lines.size()) + cause + "\n  The reading stopped after this: " +
           printableLine(
               app::trimmed(line.substr(line.size() - std::min(line.size(), kMostLetters)))) +
           "\n  Look there, and on the line before, for a missing or extra comma or bracket. JSON "
           "has no comments, and its quotes are plain double ones.";
}

}  // namespace

app::Json readTypedJson(const fs::path& file) {
    using Event = app::Json::parse_event_t;
    constexpr int kMaxDepth = 32;
    const std::string text = readText(file);
    if (app::trimmed(text).empty()) throw app::UsageError(file.string() + " is empty");
    std::vector<Level> levels;
    const auto follow = [&](int depth, Event event, app::Json& parsed) {
        if (depth > kMaxDepth) throw app::UsageError(file.string() + " is nested too deeply");
        if (event == Event::object_start || event == Event::array_start) {
            levels.push_back({event == Event::array_start});
        } else if (event == Event::key) {
            Level& object = levels.back();
            object.key = parsed;
            if (!object.keys.insert(object.key).second)
                throw app::UsageError(printableLine(file.string() + ": " + placeIn(levels)) +
                                      " is given twice. Delete one of them, or join the two.");
        } else {
            if (event != Event::value) levels.pop_back();
            if (!levels.empty()) ++levels.back().items;
        }
        return true;
    };
    try {
        return app::Json::parse(text, follow);
    } catch (const app::Json::parse_error& error) {
        throw app::UsageError(file.string() + describeSyntaxError(text, error));
    } catch (const app::Json::out_of_range&) {
        throw app::UsageError(file.string() + " has a number that is too large");
    }
}

void Field::refuse(const std::string& why) const {
    throw app::UsageError(file_ + ": " + (place_.empty() ? "it" : place_) + " " + why);
}

void Field::requireObject() const {
    if (!value_->is_object()) refuse("must be an object, in { }");
}

void Field::allowOnly(const std::vector<std::string>& keys) const {
    requireObject();
    for (const auto& entry : value_->items()) {
        if (!isAmong(entry.key(), keys)) {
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

std::vector<Field> Field::itemsOf(const std::string& key, size_t least, size_t most) const {
    const std::optional<Field> list = find(key);
    return list ? list->items(least, most) : std::vector<Field>{};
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
