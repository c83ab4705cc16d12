#include "lab/classroom/terms.hpp"

#include <climits>

#include "app/files.hpp"
#include "app/report.hpp"
#include "lab/classroom/fingerprint.hpp"
#include "lab/classroom/identical.hpp"
#include "lab/classroom/numbers.hpp"
#include "lab/content/field.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/examiner.hpp"

namespace primer::lab {
namespace {

// Fixing a title, a hint or the line endings changes no mark, so it loses no work.
std::string rulesFingerprintOf(const Lab& lab) {
    nlohmann::json rules = app::readJson(lab.folder / "lab.json");
    for (const char* key : {"title", "order", "advice", "earlier_fingerprints", "bench"})
        rules.erase(key);
    std::string text = rules.dump();
    for (const char* name : {"reference.cpp", kGeneratorFile, kCheckFile}) {
        if (fs::exists(lab.folder / name))
            text += app::join(linesOf(readText(lab.folder / name)), "\n");
    }
    return fingerprintOf(text);
}

// The solution counts, because answers are timed against it. The stated rate does not.
std::string speedFingerprintOf(const Lab& lab) {
    nlohmann::json bench = app::readJson(lab.folder / "lab.json").at("bench");
    bench.erase("stated");
    return fingerprintOf(bench.dump() +
                         codeFingerprintOf(readAnswer(lab, lab.folder / "solution.cu")));
}

}  // namespace

Terms termsFor(const Lab& lab, uint64_t seed, bool usesGpu, bool timesAnswers) {
    Terms terms{lab.name, rulesFingerprintOf(lab), seed, usesGpu};
    terms.maxScore = lab.points();
    for (const Case& each : lab.cases) {
        const std::string& stage = lab.stages[each.stage].name;
        terms.cases.push_back(stage.empty() ? each.name : stage + ": " + each.name);
    }
    if (timesAnswers) {
        terms.speedFingerprint = speedFingerprintOf(lab);
        terms.maxScore = lab.points() + lab.speedPoints();
        terms.cases.emplace_back(kSpeedColumn);
    } else {
        terms.unassessedPoints = lab.speedPoints();
    }
    return terms;
}

Terms readTerms(const fs::path& file) {
    const app::Json json = app::readSavedRun(file, "lab");
    const Field root(json, file);
    Terms terms{root["lab"].text(), root["fingerprint"].text(),
                static_cast<uint64_t>(root["seed"].wholeNumber(0, kMaxSeed)),
                json.value("gpu", app::Json()) == true};
    terms.hasOlderMarks = json.value("older_marks", app::Json()) == true;
    if (const auto speed = root.find("speed_fingerprint")) terms.speedFingerprint = speed->text();
    if (const auto points = root.find("unassessed_points"))
        terms.unassessedPoints = static_cast<int>(points->wholeNumber(0, INT_MAX));
    if (const auto percent = root.find("late_penalty"))
        terms.lateRule.percent = percent->number(0, 100);
    if (const auto due = root.find("due")) terms.lateRule.due = due->text();
    if (const auto most = root.find("max_score"))
        terms.maxScore = static_cast<int>(most->wholeNumber(0, INT_MAX));
    if (const auto cases = root.find("cases")) {
        for (const Field& name : cases->items(0, SIZE_MAX)) terms.cases.push_back(name.text());
    }
    return terms;
}

void writeTerms(const fs::path& file, const Terms& terms) {
    app::Json json{{"schema", app::kSchema},
                   {"program", "lab"},
                   {"lab", terms.lab},
                   {"fingerprint", terms.fingerprint},
                   {"seed", terms.seed},
                   {"gpu", terms.usesGpu},
                   {"older_marks", terms.hasOlderMarks},
                   {"max_score", scoreJson(terms.maxScore)},
                   {"unassessed_points", terms.unassessedPoints},
                   {"cases", terms.cases},
                   {"late_penalty", scoreJson(terms.lateRule.percent)}};
    if (!terms.lateRule.due.empty()) json["due"] = terms.lateRule.due;
    if (terms.timesAnswers()) json["speed_fingerprint"] = terms.speedFingerprint;
    app::writeFile(file, app::jsonText(json));
}

}  // namespace primer::lab
