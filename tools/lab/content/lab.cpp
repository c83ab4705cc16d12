#include "lab/content/lab.hpp"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <set>

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/diagnoses.hpp"
#include "lab/content/field.hpp"
#include "lab/content/json_file.hpp"

namespace primer::lab {
namespace {

constexpr size_t kMaxArguments = 16;
constexpr size_t kMaxCases = 50;
constexpr size_t kMaxVersions = 100;
constexpr size_t kMaxNameLength = 40;
constexpr double kDefaultSeconds = 3;
constexpr double kMaxMagnitude = 1e15;

template <typename Items>
std::vector<std::string> namesOf(const Items& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.emplace_back(item.name);
    return names;
}

std::string readIdentifier(const Field& field) {
    std::string name = field.text();
    if (!isLabName(name) || app::contains(name, "-")) field.refuse("must be a C++ name");
    return name;
}

// The arguments before `end` that an amount may name.
std::vector<std::string> wholeValuesBefore(const Lab& lab, size_t end) {
    std::vector<std::string> names;
    for (size_t i = 0; i < end; ++i) {
        const Argument& argument = lab.arguments[i];
        if (!argument.isArray() && argument.type->isWhole) names.push_back(argument.name);
    }
    return names;
}

Amount readAmount(const Field& field, const ElementType& type,
                  const std::vector<std::string>& known) {
    if (field.isText()) {
        if (std::count(known.begin(), known.end(), field.text()) == 0)
            field.refuse("must be a number, or the name of an earlier whole-number argument");
        return {0, field.text()};
    }
    return {type.isWhole ? field.wholeNumber(type.lowest, type.highest)
                         : field.number(-kMaxMagnitude, kMaxMagnitude)};
}

Range readRange(const Field& field, const ElementType& type,
                const std::vector<std::string>& known) {
    const std::vector<Field> ends = field.isList() ? field.items(2, 2) : std::vector{field, field};
    return {readAmount(ends[0], type, known), readAmount(ends[1], type, known)};
}

Argument readArgument(const Field& field, const Lab& lab) {
    field.allowOnly({"name", "type", "use", "shape", "random", "memory"});
    const std::vector<std::string> known = wholeValuesBefore(lab, lab.arguments.size());
    Argument argument;
    argument.name = readIdentifier(field["name"]);
    argument.type = &kElementTypes[field["type"].choice(namesOf(kElementTypes))];
    if (const auto random = field.find("random"))
        argument.random = readRange(*random, *argument.type, known);
    if (!field.find("shape") && !field.find("use") && !field.find("memory")) return argument;

    constexpr std::array kUses{Argument::Use::In, Argument::Use::Out, Argument::Use::InOut};
    argument.use = kUses[field["use"].choice({"in", "out", "inout"})];
    for (const Field& side : field["shape"].items(1, 2))
        argument.shape.push_back(readAmount(side, kElementTypes.front(), known));
    if (const auto memory = field.find("memory"))
        argument.onHost = memory->choice({"device", "host"}) == 1;
    if (argument.use == Argument::Use::Out && argument.random)
        field.refuse("is an output, so it cannot be \"random\"; use inout");
    if (argument.use != Argument::Use::Out && !argument.random) field.refuse("needs \"random\"");
    return argument;
}

void readLimits(const Field& field, const std::string& key, std::vector<Limit>& limits) {
    const std::optional<Field> bounds = field.find(key);
    if (!bounds) return;
    bounds->allowOnly(namesOf(kCounts));
    for (const Count& count : kCounts) {
        const std::optional<Field> bound = bounds->find(count.name);
        if (!bound) continue;
        if (count.isShareOfWork && key != "at_most") bound->refuse("belongs in at_most");
        limits.push_back(
            {&count, key == "at_most",
             count.isShareOfWork ? bound->number(0, 100) : bound->wholeNumber(0, kMaxMagnitude)});
    }
}

Case readCase(const Field& field, const Lab& lab) {
    field.allowOnly({"name", "points", "values", "at_most", "at_least"});
    Case result;
    result.name = field["name"].text();
    result.points = static_cast<int>(field["points"].wholeNumber(1, 1000));
    const std::optional<Field> values = field.find("values");
    std::vector<std::string> settable;
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        const Argument& argument = lab.arguments[i];
        if (argument.isArray()) continue;
        settable.push_back(argument.name);
        if (argument.random && !(values && values->find(argument.name))) continue;
        result.values[argument.name] =
            readRange(field["values"][argument.name], *argument.type, wholeValuesBefore(lab, i));
    }
    if (values) values->allowOnly(settable);
    readLimits(field, "at_most", result.limits);
    readLimits(field, "at_least", result.limits);
    // The first limit that fails is reported, and a count says more than a share does.
    std::stable_partition(result.limits.begin(), result.limits.end(),
                          [](const Limit& limit) { return !limit.count->isShareOfWork; });
    return result;
}

void requireDistinct(const std::vector<std::string>& names, const Field& list) {
    std::set<std::string> seen;
    for (const std::string& name : names) {
        if (!seen.insert(name).second) list.refuse("has the name \"" + name + "\" twice");
    }
}

std::vector<std::string> slipsIn(const Lab& lab, const TypedJson& json, const fs::path& file) {
    std::vector<std::string> slips;
    slips.reserve(json.repeatedKeys.size());
    for (const std::string& key : json.repeatedKeys)
        slips.push_back(key + " is given twice, so its first value is lost");
    for (const auto& entry : lab.advice) {
        if (isDiagnosis(entry.first)) continue;
        slips.push_back("advice has \"" + entry.first +
                        "\", which is not a diagnosis; the nearest is \"" +
                        nearestDiagnosis(entry.first) + "\"");
    }
    for (std::string& slip : slips) slip = printableLine(file.string() + ": " + slip);
    return slips;
}

}  // namespace

void refuseSlips(const Lab& lab) {
    if (!lab.slips.empty()) throw app::UsageError(app::join(lab.slips, "\n  "));
}

void warnOfSlips(const Lab& lab) {
    for (const std::string& slip : lab.slips)
        std::fprintf(stderr, "lab: warning: %s\n", slip.c_str());
}

bool isLabName(const std::string& name) {
    const auto isAllowed = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
    };
    return std::isalpha(static_cast<unsigned char>(name[0])) != 0 &&
           name.size() <= kMaxNameLength && std::all_of(name.begin(), name.end(), isAllowed);
}

int Lab::points() const {
    int total = 0;
    for (const Case& each : cases) total += each.points;
    return total;
}

std::string Lab::signature() const {
    std::vector<std::string> parameters;
    parameters.reserve(arguments.size());
    for (const Argument& argument : arguments) {
        parameters.push_back(
            app::format("%s%s%s %s", argument.use == Argument::Use::In ? "const " : "",
                        argument.type->name, argument.isArray() ? "*" : "", argument.name.c_str()));
    }
    return "void " + function + "(" + app::join(parameters, ", ") + ")";
}

Lab loadLab(const std::filesystem::path& folder) {
    const TypedJson json = readTypedJson(folder / "lab.json");
    const Field top(json.value, folder / "lab.json");
    if (top["schema"].wholeNumber(1, kMaxMagnitude) > kLabSchema)
        top.refuse("is from a newer CUDA Primer: update this one to read it");
    top.allowOnly({"schema", "name", "title", "order", "function", "tolerance",
                   "relative_tolerance", "seconds", "allow_host_work", "earlier_fingerprints",
                   "arguments", "cases", "advice"});
    const auto numberOr = [&](const char* key, double usual, double least, double most) {
        const std::optional<Field> field = top.find(key);
        return field ? field->number(least, most) : usual;
    };

    Lab lab;
    lab.folder = std::filesystem::canonical(folder);
    lab.name = top["name"].text();
    if (!isLabName(lab.name))
        top["name"].refuse("must be a letter, then up to 39 letters, digits, - or _");
    lab.title = top["title"].text();
    lab.order = static_cast<int>(numberOr("order", 0, 0, 1000));
    lab.function = readIdentifier(top["function"]);
    lab.tolerance = {numberOr("tolerance", 0, 0, 1), numberOr("relative_tolerance", 0, 0, 1)};
    lab.allowsHostWork = top.flag("allow_host_work");
    lab.seconds = numberOr("seconds", kDefaultSeconds, 0.1, 600);
    for (const Field& field : top["arguments"].items(1, kMaxArguments))
        lab.arguments.push_back(readArgument(field, lab));
    requireDistinct(namesOf(lab.arguments), top["arguments"]);
    if (std::none_of(lab.arguments.begin(), lab.arguments.end(),
                     [](const Argument& argument) { return argument.isResult(); })) {
        top["arguments"].refuse("needs one whose use is out or inout, or nothing can be checked");
    }
    for (const Field& field : top["cases"].items(1, kMaxCases))
        lab.cases.push_back(readCase(field, lab));
    requireDistinct(namesOf(lab.cases), top["cases"]);
    for (const auto& [diagnosis, text] : top.entriesOf("advice"))
        lab.advice[diagnosis] = text.text();
    if (const std::optional<Field> earlier = top.find("earlier_fingerprints")) {
        for (const Field& each : earlier->items(0, kMaxVersions))
            lab.earlierFingerprints.push_back(each.text());
    }
    lab.slips = slipsIn(lab, json, folder / "lab.json");
    return lab;
}

}  // namespace primer::lab
