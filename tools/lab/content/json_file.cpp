#include "lab/content/json_file.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "app/errors.hpp"
#include "app/text.hpp"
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

}  // namespace

app::Json readTypedJson(const fs::path& file) {
    using Event = app::Json::parse_event_t;
    constexpr int kMaxDepth = 32;
    const std::string text = app::join(linesOf(readText(file)), "\n");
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
        // The library's message is "[its code] parse error at PLACE: CAUSE; last read: TEXT".
        const std::string message = std::strchr(error.what(), ' ');
        throw app::UsageError(
            file.string() + ":" + message.substr(0, message.find("; last read")) +
            "\n  Look there, and on the line before, for a missing or extra comma or bracket. JSON "
            "has no comments, and its quotes are plain double ones.");
    } catch (const app::Json::out_of_range&) {
        throw app::UsageError(file.string() + " has a number that is too large");
    }
}

void Field::refuse(const std::string& why) const {
    throw app::UsageError(file + ": " + (place.empty() ? "it" : place) + " " + why);
}

Field Field::operator[](const std::string& key) const {
    if (!has(key)) refuse("needs \"" + key + "\"");
    return {json[key], file, place.empty() ? key : place + "." + key};
}

std::vector<Field> Field::items() const {
    std::vector<Field> fields;
    for (const app::Json& item : json)
        fields.push_back({item, file, app::format("%s[%zu]", place.c_str(), fields.size())});
    return fields;
}

std::vector<Field> Field::itemsOf(const std::string& key) const {
    return has(key) ? (*this)[key].items() : std::vector<Field>{};
}

size_t Field::choice(const std::vector<std::string>& choices) const {
    const auto found = std::find(choices.begin(), choices.end(), json.get<std::string>());
    if (found == choices.end()) refuse("must be one of: " + app::join(choices, ", "));
    return found - choices.begin();
}

}  // namespace primer::lab
