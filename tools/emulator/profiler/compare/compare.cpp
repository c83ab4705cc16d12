#include "profiler/compare/compare.hpp"

#include <algorithm>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "app/table.hpp"
#include "app/text.hpp"

namespace primer::emulator {
namespace {

using app::Json;

// An older release's profile lacks some of these.
constexpr std::pair<const char*, const char*> kRows[] = {
    {"estimate for an H100, us", "/estimate/microseconds"},
    {"limited by", "/estimate/limit"},
    {"launches", "/launches"},
    {"warp instructions", "/warp_instructions"},
    {"sectors loaded", "/global_load_sectors"},
    {"sectors stored", "/global_store_sectors"},
    {"sectors loaded by TMA", "/tma_load_sectors"},
    {"sectors stored by TMA", "/tma_store_sectors"},
    {"shared requests", "/shared_requests"},
    {"bank conflicts", "/shared_bank_conflicts"},
    {"local requests", "/local_requests"},
    {"global atomics", "/global_atomics"},
    {"shared atomics", "/shared_atomics"},
    {"barriers", "/barriers"},
    {"shuffles", "/shuffles"}};

// A file's text must not steer the terminal.
std::string textOf(const Json& value) {
    if (value.is_number_float()) return app::format("%.2f", value.get<double>());
    if (!value.is_string()) return value.is_number() ? value.dump() : "-";
    const std::string quoted = value.dump(-1, ' ', true);
    return quoted.substr(1, quoted.size() - 2);
}

Json valueIn(const Json& json, const char* path) {
    return json.contains(Json::json_pointer(path)) ? json[Json::json_pointer(path)] : Json();
}

Json readProfile(const std::string& file) {
    Json profile = app::readJson(file);
    const auto isList = [&](const char* path) { return valueIn(profile, path).is_array(); };
    if (!isList("/kernels") || !isList("/findings"))
        throw app::UsageError(file +
                              " is not a profile. To save one, run a program that was built with "
                              "--profile, with PRIMER_PROFILE_JSON=FILE");
    if (valueIn(profile, "/schema") != 1)
        throw app::UsageError(file + " is from a newer CUDA Primer: update this one to read it");
    return profile;
}

std::string tableFor(const std::string& title, const Json& before, const Json& after) {
    app::Table table({title, "before", "after", "after / before"});
    for (const auto& [label, path] : kRows) {
        const Json old = valueIn(before, path);
        const Json now = valueIn(after, path);
        if ((old.is_null() || old == 0) && (now.is_null() || now == 0)) continue;
        const bool hasRatio = old.is_number() && now.is_number() && old != 0;
        table.add({std::string("  ") + label, textOf(old), textOf(now),
                   hasRatio ? app::format("%.2f", now.get<double>() / old.get<double>()) : ""});
    }
    return table.text() + "\n";
}

// Kernels are paired by name. The rest are paired in order, since a new version often has a new
// name.
std::string kernelTables(const Json& before, const Json& after) {
    const auto nameOf = [](const Json& kernel) { return textOf(valueIn(kernel, "/name")); };
    std::vector<Json> newOnes(after.begin(), after.end());
    std::vector<Json> oldOnes;
    std::string text;
    for (const Json& old : before) {
        const auto same = std::find_if(newOnes.begin(), newOnes.end(), [&](const Json& each) {
            return nameOf(each) == nameOf(old);
        });
        if (same == newOnes.end()) {
            oldOnes.push_back(old);
            continue;
        }
        text += tableFor("Kernel " + nameOf(old), old, *same);
        newOnes.erase(same);
    }
    oldOnes.resize(std::max(oldOnes.size(), newOnes.size()));
    newOnes.resize(oldOnes.size());
    for (size_t i = 0; i < oldOnes.size(); ++i)
        text += tableFor("Kernel " + nameOf(oldOnes[i]) + ", then " + nameOf(newOnes[i]),
                         oldOnes[i], newOnes[i]);
    return text;
}

std::string findingsIn(const Json& profile) {
    std::string text;
    for (const Json& finding : profile["findings"]) {
        text += "\n  " + textOf(valueIn(finding, "/id")) + " at " +
                textOf(valueIn(finding, "/file")) + ":" + textOf(valueIn(finding, "/line"));
    }
    return (text.empty() ? " none" : text) + "\n";
}

}  // namespace

std::string comparisonOfProfiles(const std::string& beforeFile, const std::string& afterFile) {
    const Json before = readProfile(beforeFile);
    const Json after = readProfile(afterFile);
    return kernelTables(before["kernels"], after["kernels"]) +
           tableFor("All kernels", before, after) + "Findings before:" + findingsIn(before) +
           "Findings after:" + findingsIn(after);
}

}  // namespace primer::emulator
