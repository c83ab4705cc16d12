#include "lab/content/json_file.hpp"

#include <algorithm>
#include <set>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/text.hpp"

namespace primer::lab {
namespace {

// Follows the parser's events, to know where in the file it is.
class KeyFollower {
public:
    using Event = app::Json::parse_event_t;

    void follow(Event event, const app::Json& parsed, std::vector<std::string>& repeatedKeys) {
        if (event == Event::object_start || event == Event::array_start) {
            levels_.push_back({event == Event::array_start});
        } else if (event == Event::key) {
            Level& object = levels_.back();
            object.key = parsed;
            if (!object.keys.insert(object.key).second) repeatedKeys.push_back(place());
        } else {
            if (event != Event::value) levels_.pop_back();
            if (!levels_.empty()) ++levels_.back().items;
        }
    }

private:
    struct Level {
        bool isList;
        size_t items = 0;
        std::string key{};
        std::set<std::string> keys{};
    };

    std::string place() const {
        std::string text;
        for (const Level& level : levels_) {
            text += level.isList ? app::format("[%zu]", level.items)
                                 : (text.empty() ? "" : ".") + level.key;
        }
        return text;
    }

    std::vector<Level> levels_;
};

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

TypedJson readTypedJson(const fs::path& file) {
    constexpr int kMaxDepth = 32;
    const std::string text = readText(file);
    if (app::trimmed(text).empty()) throw app::UsageError(file.string() + " is empty");
    TypedJson json;
    KeyFollower follower;
    const auto follow = [&](int depth, KeyFollower::Event event, app::Json& parsed) {
        if (depth > kMaxDepth) throw app::UsageError(file.string() + " is nested too deeply");
        follower.follow(event, parsed, json.repeatedKeys);
        return true;
    };
    try {
        json.value = app::Json::parse(text, follow);
    } catch (const app::Json::parse_error& error) {
        throw app::UsageError(file.string() + describeSyntaxError(text, error));
    } catch (const app::Json::out_of_range&) {
        throw app::UsageError(file.string() + " has a number that is too large");
    }
    return json;
}

}  // namespace primer::lab
