// Reads lab.json into a Lab.
#include <set>

#include "app/text.hpp"
#include "lab/content/json_file.hpp"
#include "lab/content/lab.hpp"

namespace primer::lab {
namespace {

constexpr size_t kMaxArguments = 16;
constexpr size_t kMaxCases = 50;
constexpr size_t kMaxVersions = 100;
constexpr size_t kMaxLibraries = 50;
constexpr size_t kMaxSides = 4;
constexpr size_t kMaxOtherSources = 8;
constexpr size_t kMaxFactors = 8;
constexpr size_t kMaxBands = 10;
constexpr double kMaxPoints = 1000;
constexpr double kDefaultSeconds = 3;
constexpr double kMaxMagnitude = 1e15;

template <typename Items>
std::vector<std::string> namesOf(const Items& items) {
    return transformed(items, [](const auto& item) { return std::string(item.name); });
}

std::string readIdentifier(const Field& field) {
    std::string name = field.text();
    if (!isLabName(name) || app::contains(name, "-")) field.refuse("must be a C++ name");
    return name;
}

// The arguments before `end` that an amount may name. Generated ones are known only after the
// other plain values are, so they can serve only for arrays.
std::vector<std::string> wholeValuesBefore(const Lab& lab, size_t end, bool isForArray) {
    std::vector<std::string> names;
    for (size_t i = 0; i < end; ++i) {
        const Argument& argument = lab.arguments[i];
        if (!argument.isArray() && argument.type->isWhole && (isForArray || !argument.isGenerated))
            names.push_back(argument.name);
    }
    return names;
}

Amount readAmount(const Field& field, const ElementType& type,
                  const std::vector<std::string>& known) {
    if (field.isText()) {
        if (!isAmong(field.text(), known))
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

void readArray(const Field& field, const std::vector<std::string>& known, Argument& array) {
    constexpr std::array kUses{Argument::Use::In, Argument::Use::Out, Argument::Use::InOut};
    array.use = kUses[field["use"].choice({"in", "out", "inout"})];
    if (!array.isGenerated || field.find("shape")) {
        for (const Field& side : field["shape"].items(1, kMaxSides))
            array.shape.push_back(readAmount(side, kElementTypes.front(), known));
    }
    if (const auto memory = field.find("memory")) {
        array.onHost = memory->choice({"device", "host", "pinned"}) > 0;
        array.isPinned = memory->text() == "pinned";
    }
    if (array.use == Argument::Use::Out && (array.random || array.isGenerated))
        field.refuse(R"(is an output, so it cannot be "random" or "generated"; use inout)");
    if (array.use != Argument::Use::Out && !array.random && !array.isGenerated)
        field.refuse(R"(needs "random" or "generated")");
    if (array.isSetting) field.refuse(R"(is an array, so it cannot be a "setting")");
}

Argument readArgument(const Field& field, const Lab& lab) {
    field.allowOnly({"name", "type", "use", "shape", "random", "memory", "generated",
                     "custom_check", "setting"});
    const bool isArray = field.find("shape") || field.find("use") || field.find("memory");
    const std::vector<std::string> known = wholeValuesBefore(lab, lab.arguments.size(), isArray);
    Argument argument;
    argument.name = readIdentifier(field["name"]);
    argument.type = &kElementTypes[field["type"].choice(namesOf(kElementTypes))];
    argument.isGenerated = field.flag("generated");
    argument.hasCustomCheck = field.flag("custom_check");
    argument.isSetting = field.flag("setting");
    if (const auto random = field.find("random"))
        argument.random = readRange(*random, *argument.type, known);
    if (isArray) readArray(field, known, argument);
    if (argument.random && argument.isGenerated)
        field.refuse(R"(cannot be both "random" and "generated")");
    if (argument.hasCustomCheck && !argument.isResult())
        field.refuse(R"(is not a result, so it cannot have a "custom_check")");
    return argument;
}

// The positions of the arguments that the list names, or of all that are allowed if there is none.
std::vector<size_t> readSelection(const std::optional<Field>& list, const Lab& lab,
                                  const std::vector<size_t>& allowed) {
    if (!list) return allowed;
    const auto names = transformed(allowed, [&](size_t i) { return lab.arguments[i].name; });
    std::vector<size_t> chosen;
    for (const Field& item : list->items(1, kMaxArguments)) {
        chosen.push_back(allowed[item.choice(names)]);
        if (std::count(chosen.begin(), chosen.end(), chosen.back()) > 1)
            item.refuse("is in the list twice");
    }
    return chosen;
}

// Without `field`, it is the whole of a lab that has no stages.
Stage readStage(const std::optional<Field>& field, const Field& top, const Lab& lab) {
    const auto find = [&](const char* key) { return field ? field->find(key) : std::nullopt; };
    Stage stage;
    if (field) {
        field->allowOnly({"name", "function", "arguments", "results"});
        stage.name = (*field)["name"].text();
    }
    const std::optional<Field> ownFunction = find("function");
    stage.function = readIdentifier(ownFunction ? *ownFunction : top["function"]);

    std::vector<size_t> passable;
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        if (!lab.arguments[i].isSetting) passable.push_back(i);
    }
    stage.parameters = readSelection(find("arguments"), lab, passable);
    const auto outputs =
        filtered(stage.parameters, [&](size_t i) { return lab.arguments[i].isResult(); });
    if (outputs.empty())
        find("arguments")
            .value_or(top["arguments"])
            .refuse("needs one whose use is out or inout, or nothing can be checked");
    stage.results = readSelection(find("results"), lab, outputs);

    for (const Stage& earlier : lab.stages) {
        if (field && earlier.function == stage.function && earlier.parameters != stage.parameters)
            field->refuse("has an earlier stage's function, but other arguments");
    }
    return stage;
}

void readLimits(const Field& field, const std::string& key, std::vector<Limit>& limits) {
    const std::optional<Field> bounds = field.find(key);
    if (!bounds) return;
    bounds->allowOnly(namesOf(kCounts));
    for (const Count& count : kCounts) {
        const std::optional<Field> bound = bounds->find(count.name);
        if (!bound) continue;
        if (count.isShareOfWork() && key != "at_most") bound->refuse("belongs in at_most");
        limits.push_back(
            {&count, key == "at_most",
             count.isShareOfWork() ? bound->number(0, 100) : bound->wholeNumber(0, kMaxMagnitude)});
    }
}

std::map<std::string, Range> readValues(const Field& caseField, const Lab& lab) {
    const std::optional<Field> values = caseField.find("values");
    std::map<std::string, Range> ranges;
    std::vector<std::string> settable;
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        const Argument& argument = lab.arguments[i];
        if (argument.isArray() || argument.isGenerated) continue;
        settable.push_back(argument.name);
        if (argument.random && !(values && values->find(argument.name))) continue;
        ranges[argument.name] = readRange(caseField["values"][argument.name], *argument.type,
                                          wholeValuesBefore(lab, i, false));
    }
    if (values) values->allowOnly(settable);
    return ranges;
}

size_t readStageOf(const Field& field, const Lab& lab) {
    if (!lab.stages.front().name.empty()) return field["stage"].choice(namesOf(lab.stages));
    if (field.find("stage")) field.refuse(R"(names a stage, but the lab has no "stages")");
    return 0;
}

Case readCase(const Field& field, const Lab& lab) {
    field.allowOnly({"name", "points", "values", "at_most", "at_least", "stage", "hidden",
                     "withheld", "seed_argument"});
    Case result;
    result.name = field["name"].text();
    result.points = static_cast<int>(field["points"].wholeNumber(1, kMaxPoints));
    result.position = lab.cases.size() + lab.withheldCases.size();
    result.isHidden = field.flag("hidden");
    result.stage = readStageOf(field, lab);
    if (!field.flag("withheld")) result.values = readValues(field, lab);
    if (const std::optional<Field> seed = field.find("seed_argument")) {
        result.seedArgument = seed->choice(namesOf(lab.arguments));
        const Argument& argument = lab.arguments[*result.seedArgument];
        if (argument.isArray() || argument.isSetting || !argument.type->isWhole)
            seed->refuse("must name a whole number that the function is given");
    }
    readLimits(field, "at_most", result.limits);
    readLimits(field, "at_least", result.limits);
    // The first limit that fails is reported, and a count says more than a share does.
    std::stable_partition(result.limits.begin(), result.limits.end(),
                          [](const Limit& limit) { return !limit.count->isShareOfWork(); });
    return result;
}

std::vector<SpeedBand> readBands(const Field& bench) {
    std::vector<SpeedBand> bands;
    for (const Field& field : bench.itemsOf("bands", 1, kMaxBands)) {
        field.allowOnly({"ratio", "points"});
        const SpeedBand band{field["ratio"].number(0.01, 1000),
                             static_cast<int>(field["points"].wholeNumber(1, kMaxPoints))};
        if (!bands.empty() &&
            (band.ratio <= bands.back().ratio || band.points <= bands.back().points))
            field.refuse("must have a higher ratio and more points than the band before it");
        bands.push_back(band);
    }
    return bands;
}

Bench readBench(const Field& field, const Lab& lab) {
    field.allowOnly({"stage", "values", "flops", "stated", "bands"});
    Bench bench;
    bench.problem.name = "bench";
    bench.problem.stage = readStageOf(field, lab);
    bench.problem.values = readValues(field, lab);
    for (const auto& [name, value] : field.entriesOf("values")) {
        if (value.isList())
            value.refuse("must be one number, so that every call has the same size");
    }
    const std::vector<std::string> known = wholeValuesBefore(lab, lab.arguments.size(), true);
    for (const Field& factor : field.itemsOf("flops", 1, kMaxFactors)) {
        bench.flops.push_back(factor.isText() ? readAmount(factor, kElementTypes.front(), known)
                                              : Amount{factor.wholeNumber(1, kMaxMagnitude)});
    }
    if (const std::optional<Field> stated = field.find("stated")) {
        stated->allowOnly({"rate", "gpu"});
        bench.stated =
            StatedRate{(*stated)["rate"].number(0.001, kMaxMagnitude), (*stated)["gpu"].text()};
    }
    bench.bands = readBands(field);
    return bench;
}

void requireDistinct(const std::vector<std::string>& names, const Field& top, const char* key) {
    std::set<std::string> seen;
    for (const std::string& name : names) {
        if (!seen.insert(name).second) top[key].refuse("has the name \"" + name + "\" twice");
    }
}

void readStages(const Field& top, Lab& lab) {
    for (const Field& field : top.itemsOf("stages", 1, kMaxCases))
        lab.stages.push_back(readStage(field, top, lab));
    requireDistinct(namesOf(lab.stages), top, "stages");
    if (lab.stages.empty()) lab.stages.push_back(readStage(std::nullopt, top, lab));
}

void readCases(const Field& top, Lab& lab) {
    const Field list = top["cases"];
    std::set<size_t> stagesWithCases;
    for (const Field& field : list.items(1, kMaxCases)) {
        const Case each = readCase(field, lab);
        (field.flag("withheld") ? lab.withheldCases : lab.cases).push_back(each);
        stagesWithCases.insert(each.stage);
    }
    requireDistinct(namesOf(lab.cases), top, "cases");
    if (allOf(lab.cases, &Case::isHidden))
        list.refuse("needs one that is not hidden, or students can check nothing");
    for (size_t i = 0; i < lab.stages.size(); ++i) {
        if (stagesWithCases.count(i) == 0)
            list.refuse("has none for the stage \"" + lab.stages[i].name + "\"");
    }
}

std::string readLibraryFunction(const Field& field) {
    for (const char* start : {"thrust::", "cub::", "cublas", "curand"}) {
        if (app::startsWith(field.text(), start)) return field.text();
    }
    field.refuse(R"(must name a library's functions, as "thrust::sort" or "cublas*" does)");
}

std::vector<std::string> readOtherSources(const Field& top, const Lab& lab) {
    std::vector<std::string> names;
    for (const Field& field : top.itemsOf("other_sources", 0, kMaxOtherSources)) {
        const fs::path name = field.text();
        if (name.has_parent_path() || !isLabName(name.stem()) ||
            (name.extension() != ".cu" && name.extension() != ".cpp"))
            field.refuse("must be the name of a .cu or .cpp file, with no folder");
        if (name == lab.sourceName()) field.refuse("is the main file, which is always compiled");
        names.push_back(name);
    }
    requireDistinct(names, top, "other_sources");
    return names;
}

std::vector<std::string> warningsIn(const Lab& lab, const fs::path& file) {
    std::vector<std::string> warnings;
    for (const auto& entry : lab.advice) {
        if (isDiagnosis(entry.first)) continue;
        warnings.push_back("advice has \"" + entry.first +
                           "\", which is not a diagnosis; the nearest is \"" +
                           nearestDiagnosis(entry.first) + "\"");
    }
    if (!lab.hasGenerator() && fs::exists(lab.folder / kGeneratorFile))
        warnings.emplace_back(R"(no argument has "generated": true, so generate.cpp is not used)");
    if (!lab.hasCustomCheck() && fs::exists(lab.folder / kCheckFile))
        warnings.emplace_back(R"(no result has "custom_check": true, so check.cpp is not used)");
    for (std::string& warning : warnings) warning = printableLine(file.string() + ": " + warning);
    return warnings;
}

}  // namespace

Lab loadLab(const std::filesystem::path& folder) {
    const app::Json json = readTypedJson(folder / "lab.json");
    const Field top(json, folder / "lab.json");
    if (top["schema"].wholeNumber(1, kMaxMagnitude) > kLabSchema)
        top.refuse("is from a newer CUDA Primer: update this one to read it");
    top.allowOnly({"schema", "name", "title", "order", "function", "tolerance",
                   "relative_tolerance", "seconds", "allow_host_work", "earlier_fingerprints",
                   "arguments", "stages", "cases", "other_sources", "advice", "bench", "libraries",
                   "$schema"});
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
    lab.tolerance = {numberOr("tolerance", 0, 0, 1), numberOr("relative_tolerance", 0, 0, 1)};
    lab.allowsHostWork = top.flag("allow_host_work");
    lab.libraries = transformed(top.itemsOf("libraries", 0, kMaxLibraries), readLibraryFunction);
    lab.seconds = numberOr("seconds", kDefaultSeconds, 0.1, 600);
    for (const Field& field : top["arguments"].items(1, kMaxArguments))
        lab.arguments.push_back(readArgument(field, lab));
    requireDistinct(namesOf(lab.arguments), top, "arguments");
    readStages(top, lab);
    readCases(top, lab);
    lab.otherSources = readOtherSources(top, lab);
    if (const std::optional<Field> bench = top.find("bench")) lab.bench = readBench(*bench, lab);
    for (const auto& [diagnosis, text] : top.entriesOf("advice"))
        lab.advice[diagnosis] = text.text();
    lab.earlierFingerprints =
        transformed(top.itemsOf("earlier_fingerprints", 0, kMaxVersions), &Field::text);
    lab.warnings = warningsIn(lab, folder / "lab.json");
    return lab;
}

}  // namespace primer::lab
