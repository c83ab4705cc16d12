#include "lab/classroom/run_configuration.hpp"

#include "app/files.hpp"
#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/running/answer.hpp"

namespace primer::lab {
namespace {

// Fixing a title, a hint or the line endings changes no mark, so it loses no work.
std::string rulesFingerprintOf(const Lab& lab) {
    nlohmann::json rules = app::readJson(lab.folder / "lab.json");
    for (const char* key : {"$schema", "title", "order", "advice", "earlier_fingerprints", "bench"})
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

RunConfiguration configurationFor(const Lab& lab, uint64_t seed, bool usesGpu, bool timesAnswers) {
    RunConfiguration config{lab.name, rulesFingerprintOf(lab), seed, usesGpu};
    config.maxScore = lab.points();
    for (const Case& each : lab.cases)
        config.cases.push_back(lab.stages[each.stage].titleOf(each.name));
    if (timesAnswers) {
        config.speedFingerprint = speedFingerprintOf(lab);
        config.maxScore += lab.speedPoints();
    } else {
        config.unassessedPoints = lab.speedPoints();
    }
    return config;
}

}  // namespace primer::lab
