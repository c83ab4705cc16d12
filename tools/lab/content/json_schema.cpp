// As much of JSON Schema as lab.schema.json needs, with messages for a lab's author.
#include <cmath>
#include <map>
#include <regex>

#include "app/text.hpp"
#include "lab/content/json_file.hpp"
#include "lab/content/ranges.hpp"

namespace primer::lab {
namespace {

using app::Json;

const std::map<std::string, std::string> kTypesInWords{
    {"object", "an object, in { }"},        {"array", "a list, in [ ]"},
    {"string", "some text, in quotes"},     {"boolean", "true or false, with no quotes"},
    {"number", "a number, with no quotes"}, {"integer", "a whole number, with no quotes"}};

// `types` is one name or a list of them. To a loop, nlohmann's single value is a list of one.
bool isOfType(const Json& value, const Json& types) {
    const bool isWhole = value.is_number() && value == std::floor(value.get<double>());
    return isAmong(value.type_name(), types) || (isWhole && isAmong("integer", types));
}

bool matches(const std::string& text, const std::string& pattern) {
    static thread_local std::map<std::string, std::regex> compiled;  // compiling is slow
    return std::regex_search(text, compiled.try_emplace(pattern, pattern).first->second);
}

void check(const Field& field, const Json& rule, const Json& schema);

void checkObject(const Field& object, const Json& rule, const Json& schema) {
    const Json known = rule.value("properties", Json::object());
    const Json forOthers = rule.value("additionalProperties", Json::object());
    for (const auto& entry : object.json.items()) {
        const Field member = object[entry.key()];
        if (!known.contains(entry.key()) && forOthers == false) {
            const auto keys =
                transformed(known.items(), [](const auto& each) { return each.key(); });
            object.refuse("has the unknown key \"" + entry.key() + "\"; it takes " +
                          app::join(keys, ", "));
        }
        if (rule.contains("propertyNames"))
            check({entry.key(), member.file, member.place}, rule["propertyNames"], schema);
        check(member, known.value(entry.key(), forOthers), schema);
    }
    for (const std::string key : rule.value("required", Json::array())) {
        if (!object.has(key)) object.refuse("needs \"" + key + "\"");
    }
}

void checkList(const Field& list, const Json& rule, const Json& schema) {
    const size_t least = rule.value("minItems", 0);
    const size_t most = rule.at("maxItems");
    if (list.json.size() < least || list.json.size() > most) {
        list.refuse(least == most ? app::format("must be a list of %zu items", least)
                                  : app::format("must be a list of %zu to %zu items", least, most));
    }
    for (const Field& item : list.items()) {
        check(item, rule.at("items"), schema);
        if (rule.value("uniqueItems", false) &&
            std::count(list.json.begin(), list.json.end(), item.json) > 1)
            item.refuse("is in the list twice");
    }
}

void check(const Field& field, const Json& rule, const Json& schema) {
    const Json& value = field.json;
    if (rule.contains("$ref"))
        check(field, schema.at(Json::json_pointer(rule.value("$ref", "").substr(1))), schema);
    for (const Json& part : rule.value("allOf", Json::array())) check(field, part, schema);
    if (rule.contains("type") && !isOfType(value, rule["type"]))
        field.refuse(
            rule.value("errorMessage", "must be " + kTypesInWords.at(rule["type"].front())));
    if (rule.contains("enum")) field.choice(rule["enum"]);
    if (rule.contains("pattern") && !matches(value, rule["pattern"]))
        field.refuse(rule.at("errorMessage"));
    if (rule.contains("minimum") && value.is_number() &&
        (value < rule["minimum"] || value > rule.at("maximum")))
        field.refuse("must be from " + rule["minimum"].dump() + " to " + rule["maximum"].dump());
    if (rule.value("type", Json()) == "object") checkObject(field, rule, schema);
    if (rule.contains("items") && value.is_array()) checkList(field, rule, schema);
}

}  // namespace

void requireSchema(const Field& top, const Json& schema) {
    check(top, schema, schema);
}

}  // namespace primer::lab
