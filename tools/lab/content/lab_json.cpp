// Reads lab.json into a Lab. lab.schema.json says what each value may be, so this file checks only
// how the values fit each other.
#include "app/text.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/json_file.hpp"

namespace primer::lab {
namespace {

constexpr double kDefaultSeconds = 3;

template <typename Items>
std::vector<std::string> namesOf(const Items& items) {
    return transformed(items, [](const auto& item) { return std::string(item.name); });
}

template <typename Items>
void requireNewName(const Field& name, const Items& earlier) {
    if (isAmong(name.json, namesOf(earlier))) name.refuse("gives " + name.json.dump() + " twice");
}

// It may name one of the arguments before `end`. Generated ones are known only after the other
// plain values are, so they can serve only for arrays.
Amount readAmount(const Field& field, const Lab& lab, size_t end, bool isForArray) {
    if (field.json.is_number()) return {field.json};
    for (size_t i = 0; i < end; ++i) {
        const Argument& named = lab.arguments[i];
        if (field.json == named.name && !named.isArray() && named.type->isWhole &&
            (isForArray || !named.isGenerated))
            return {0, i};
    }
    field.refuse("must be a number, or the name of an earlier whole-number argument");
}

// For the argument at `position`.
Range readRange(const Field& field, const Lab& lab, size_t position) {
    const Argument& argument = lab.arguments[position];
    std::vector<Amount> ends;
    for (const Field& end : field.json.is_array() ? field.items() : std::vector{field}) {
        ends.push_back(readAmount(end, lab, position, argument.isArray()));
        if (!argument.type->holds(ends.back().number))
            end.refuse(std::string("does not fit the type ") + argument.type->name);
    }
    return {ends.front(), ends.back()};
}

void readArray(const Field& field, Lab& lab) {
    constexpr std::array kUses{Argument::Use::In, Argument::Use::Out, Argument::Use::InOut};
    constexpr std::array kMemories{harness::Memory::Device, harness::Memory::Host,
                                   harness::Memory::Pinned};
    Argument& array = lab.arguments.back();
    array.use = kUses[field["use"].choice({"in", "out", "inout"})];
    array.memory =
        kMemories[field.has("memory") ? field["memory"].choice({"device", "host", "pinned"}) : 0];
    if (!array.isGenerated || field.has("shape")) {
        for (const Field& side : field["shape"].items())
            array.shape.push_back(readAmount(side, lab, lab.arguments.size(), true));
    }
    const bool hasValues = field.has("random") || array.isGenerated;
    if (!array.isInput() && hasValues)
        field.refuse(R"(is an output, so it cannot be "random" or "generated"; use inout)");
    if (array.isInput() && !hasValues) field.refuse(R"(needs "random" or "generated")");
    if (array.isSetting) field.refuse(R"(is an array, so it cannot be a "setting")");
}

void addArgument(const Field& field, Lab& lab) {
    requireNewName(field["name"], lab.arguments);
    Argument& argument = lab.arguments.emplace_back();
    argument.name = field.json["name"];
    argument.type = &kElementTypes[field["type"].choice(namesOf(kElementTypes))];
    argument.isGenerated = field.json.value("generated", false);
    argument.hasCustomCheck = field.json.value("custom_check", false);
    argument.isSetting = field.json.value("setting", false);
    if (field.has("shape") || field.has("use") || field.has("memory")) readArray(field, lab);
    if (field.has("random"))
        argument.random = readRange(field["random"], lab, lab.arguments.size() - 1);
    if (argument.random && argument.isGenerated)
        field.refuse(R"(cannot be both "random" and "generated")");
    if (argument.hasCustomCheck && !argument.isResult())
        field.refuse(R"(is not a result, so it cannot have a "custom_check")");
}

// The positions of the arguments that the list names, or of all that are allowed if it is empty.
std::vector<size_t> readSelection(const std::vector<Field>& list, const Lab& lab,
                                  const std::vector<size_t>& allowed) {
    if (list.empty()) return allowed;
    const auto names = transformed(allowed, [&](size_t i) { return lab.arguments[i].name; });
    return transformed(list, [&](const Field& item) { return allowed[item.choice(names)]; });
}

Stage readStage(const Field& field, const Field& top, const Lab& lab) {
    const auto own = [&](const char* key) { return field.has(key) ? field[key] : top[key]; };
    std::vector<size_t> passable;
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        if (!lab.arguments[i].isSetting) passable.push_back(i);
    }
    Stage stage{field.json.value("name", ""),
                own("function").json,
                readSelection(field.itemsOf("arguments"), lab, passable),
                {}};
    const auto outputs =
        filtered(stage.parameters, [&](size_t i) { return lab.arguments[i].isResult(); });
    if (outputs.empty())
        own("arguments").refuse("needs one whose use is out or inout, or nothing can be checked");
    stage.results = readSelection(field.itemsOf("results"), lab, outputs);

    for (const Stage& earlier : lab.stages) {
        if (earlier.function == stage.function && earlier.parameters != stage.parameters)
            field.refuse("has an earlier stage's function, but other arguments");
    }
    return stage;
}

std::map<size_t, Range> readValues(const Field& field, const Lab& lab) {
    const app::Json given = field.json.value("values", app::Json::object());
    std::map<size_t, Range> ranges;
    std::vector<std::string> settable;
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        const Argument& argument = lab.arguments[i];
        if (argument.isArray() || argument.isGenerated) continue;
        settable.push_back(argument.name);
        if (!argument.random || given.contains(argument.name))
            ranges[i] = readRange(field["values"][argument.name], lab, i);
    }
    for (const auto& entry : given.items()) {
        if (!isAmong(entry.key(), settable))
            field["values"].refuse("has the unknown key \"" + entry.key() + "\"; it takes " +
                                   (settable.empty() ? "none" : app::join(settable, ", ")));
    }
    return ranges;
}

size_t readStageOf(const Field& field, const Lab& lab) {
    if (!lab.stages.front().name.empty()) return field["stage"].choice(namesOf(lab.stages));
    if (field.has("stage")) field.refuse(R"(names a stage, but the lab has no "stages")");
    return 0;
}

std::vector<Limit> limitsIn(const app::Json& json) {
    std::vector<Limit> limits;
    for (const std::string key : {"at_most", "at_least"}) {
        for (const Count& count : kCounts) {
            if (json.contains(key) && json[key].contains(count.name))
                limits.push_back({&count, key == "at_most", json[key][count.name]});
        }
    }
    // The first limit that fails is reported, and a count says more than a share does.
    std::stable_partition(limits.begin(), limits.end(),
                          [](const Limit& limit) { return !limit.count->isShareOfWork(); });
    return limits;
}

void addCase(const Field& field, Lab& lab) {
    Case added{field.json["name"], field.json["points"], {}, limitsIn(field.json), {}};
    added.stage = readStageOf(field, lab);
    added.position = lab.cases.size() + lab.withheldCases.size();
    added.isHidden = field.json.value("hidden", false);
    if (field.has("seed_argument")) {
        added.seedArgument = field["seed_argument"].choice(namesOf(lab.arguments));
        const Argument& seed = lab.arguments[*added.seedArgument];
        if (seed.isArray() || seed.isSetting || !seed.type->isWhole)
            field["seed_argument"].refuse("must name a whole number that the function is given");
    }
    if (field.json.value("withheld", false)) return lab.withheldCases.push_back(added);
    requireNewName(field["name"], lab.cases);
    added.values = readValues(field, lab);
    lab.cases.push_back(added);
}

void readCases(const Field& list, Lab& lab) {
    for (const Field& field : list.items()) addCase(field, lab);
    if (allOf(lab.cases, &Case::isHidden))
        list.refuse("needs one that is not hidden, or students can check nothing");
    for (size_t i = 0; i < lab.stages.size(); ++i) {
        const auto isIts = [&](const Case& each) { return each.stage == i; };
        if (!anyOf(lab.cases, isIts) && !anyOf(lab.withheldCases, isIts))
            list.refuse("has none for the stage \"" + lab.stages[i].name + "\"");
    }
}

Bench readBench(const Field& field, const Lab& lab) {
    Bench bench;
    bench.problem.name = "bench";
    bench.problem.stage = readStageOf(field, lab);
    bench.problem.values = readValues(field, lab);
    for (const Field& factor : field.itemsOf("flops"))
        bench.flops.push_back(readAmount(factor, lab, lab.arguments.size(), true));
    if (field.has("stated"))
        bench.stated = StatedRate{field.json["stated"]["rate"], field.json["stated"]["gpu"]};
    SpeedBand slower{0, 0};
    for (const Field& item : field.itemsOf("bands")) {
        const SpeedBand band{item.json["ratio"], item.json["points"]};
        if (band.ratio <= slower.ratio || band.points <= slower.points)
            item.refuse("must have a higher ratio and more points than the band before it");
        bench.bands.push_back(slower = band);
    }
    return bench;
}

std::vector<std::string> warningsIn(const Lab& lab, const std::string& file) {
    std::vector<std::string> warnings;
    for (const auto& entry : lab.advice) {
        if (!isDiagnosis(entry.first))
            warnings.push_back("advice has \"" + entry.first +
                               "\", which is not a diagnosis; docs/labs.md lists them");
    }
    if (!lab.hasGenerator() && fs::exists(lab.folder / kGeneratorFile))
        warnings.emplace_back(R"(no argument has "generated": true, so generate.cpp is not used)");
    if (!lab.hasCustomCheck() && fs::exists(lab.folder / kCheckFile))
        warnings.emplace_back(R"(no result has "custom_check": true, so check.cpp is not used)");
    for (std::string& warning : warnings) warning = printableLine(file + ": " + warning);
    return warnings;
}

}  // namespace

Lab loadLab(const std::filesystem::path& folder) {
    static const app::Json kSchema = readTypedJson(toolFile("lab.schema.json"));
    const app::Json json = readTypedJson(folder / "lab.json");
    const Field top{json, folder / "lab.json"};
    if (top["schema"].json.is_number() && json["schema"] > kLabSchema)
        top.refuse("is from a newer CUDA Primer: update this one to read it");
    requireSchema(top, kSchema);

    Lab lab;
    lab.folder = std::filesystem::canonical(folder);
    lab.name = json["name"];
    lab.title = json["title"];
    lab.order = json.value("order", 0);
    lab.tolerance = {json.value("tolerance", 0.0), json.value("relative_tolerance", 0.0)};
    lab.seconds = json.value("seconds", kDefaultSeconds);
    lab.allowsHostWork = json.value("allow_host_work", false);
    lab.libraries = json.value("libraries", lab.libraries);
    lab.advice = json.value("advice", lab.advice);
    lab.earlierFingerprints = json.value("earlier_fingerprints", lab.earlierFingerprints);
    lab.otherSources = json.value("other_sources", lab.otherSources);
    if (isAmong(lab.sourceName(), lab.otherSources))
        top["other_sources"].refuse("has the main file, which is always compiled");

    for (const Field& field : top["arguments"].items()) addArgument(field, lab);
    for (const Field& field : top.itemsOf("stages")) {
        requireNewName(field["name"], lab.stages);
        lab.stages.push_back(readStage(field, top, lab));
    }
    if (lab.stages.empty())
        lab.stages.push_back(readStage({app::Json::object(), top.file}, top, lab));
    readCases(top["cases"], lab);
    if (top.has("bench")) lab.bench = readBench(top["bench"], lab);
    lab.warnings = warningsIn(lab, top.file);
    return lab;
}

}  // namespace primer::lab
