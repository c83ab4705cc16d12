#include <string>

#include "app/files.hpp"
#include "app/program.hpp"
#include "doctor/gather.hpp"
#include "doctor/judge.hpp"

namespace {

using namespace primer;

doctor::Facts savedFacts(const std::string& path) {
    app::Json run = app::readSavedRun(path, "doctor");
    try {
        return doctor::factsFrom(run["facts"]);
    } catch (const app::UsageError& error) {
        throw app::UsageError(path + ": " + error.what());
    }
}

void diagnose(const doctor::Facts& facts, app::Report& report) {
    const doctor::Diagnosis diagnosis = doctor::judge(facts);
    report.print("%s", textOf(diagnosis).c_str());
    if (const doctor::Cause* cause = diagnosis.cause()) {
        report.fail();
        report.set("error", cause->what);
        report.set("cause", {{"id", cause->id}, {"cure", cause->fix}});
    }
    report.set("notes", diagnosis.notes);
    report.set("facts", toJson(facts));
}

}  // namespace

int main(int argc, char** argv) {
    std::string path;
    bool probeOnly = false;
    app::Program program(
        "doctor", "Finds the first reason that CUDA does not work here, and says how to fix it.",
        "doctor --json > mine.json; doctor --from mine.json", app::Program::Kind::Tool);
    auto* from = program.cli().add_option("--from", path,
                                          "Check a saved --json run instead of this machine");
    program.cli()
        .add_flag("--probe-driver", probeOnly, "Only load the driver, and say what it reports")
        ->excludes(from)
        ->excludes("--json");
    return program.run(argc, argv, [&](app::Report& report) {
        if (probeOnly) {
            report.print("%s", jsonTextOf(gpu_finder::probeDriver()).c_str());
        } else {
            diagnose(*from ? savedFacts(path) : doctor::gatherFacts(), report);
        }
    });
}
