// lab new and verify.
#include <cinttypes>
#include <regex>

#include "app/errors.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/handout.hpp"
#include "lab/content/ranges.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/marking/soundness.hpp"
#include "lab/running/parallel.hpp"
#include "support/installation.hpp"

namespace primer::lab {
namespace {

constexpr size_t kFewestMistakes = 3;

// A file of the lab's, and what marking it must show.
struct Proof {
    std::string file;
    Answer answer;
    bool wantsFullMarks = false;
    std::string diagnosis{};  // that must be among those given; empty if any will do

    // Empty if it holds.
    std::string flawIn(const Marks& marks) const {
        const std::vector<std::string> given = diagnosesOf(marks);
        if (marks.areFull() != wantsFullMarks)
            return wantsFullMarks ? "it must get full marks" : "it must lose marks";
        if (given == std::vector<std::string>{"function-missing"} && diagnosis.empty())
            return "it must define the function that lab.json names";
        if (diagnosis.empty() || isAmong(diagnosis, given)) return "";
        return "it must be diagnosed as " + diagnosis;
    }
};

std::string declaredDiagnosis(const std::string& source, const fs::path& file) {
    const std::string mark = "// Diagnosis:";
    for (const std::string& line : linesOf(source)) {
        if (!app::startsWith(line, mark)) continue;
        std::string diagnosis = app::trimmed(line.substr(mark.size()));
        if (!diagnosis.empty()) return diagnosis;
    }
    throw app::UsageError(
        file.string() +
        " needs a line such as \"// Diagnosis: tail-missing\". To see its diagnosis: lab check " +
        shellWord(file) + " --lab " + shellWord(file.parent_path().parent_path()));
}

std::vector<Proof> proofsOf(const Lab& lab) {
    std::vector<Proof> mistakes;
    for (const fs::path& file : listFolder(lab.folder / "mistakes")) {
        const std::string name = file.filename();
        if (!hasCudaExtension(file) || name[0] == '.') continue;
        const Answer answer = readAnswer(lab, file);
        mistakes.push_back(
            {"mistakes/" + name, answer, false, declaredDiagnosis(answer.source, file)});
    }
    if (mistakes.size() < kFewestMistakes)
        throw app::UsageError((lab.folder / "mistakes").string() +
                              " needs at least three wrong answers, as .cu files");
    mistakes.insert(mistakes.begin(),
                    {{"solution.cu", readAnswer(lab, lab.folder / "solution.cu"), true},
                     {"starter.cu", readAnswer(lab, lab.folder / "starter.cu")}});
    return mistakes;
}

void reportLazyResults(const std::vector<LazyResult>& lazyResults, app::Report& report) {
    app::Json entries = app::Json::array();
    report.print("\nResults that take no work, and the cases that accept their values:\n");
    for (const LazyResult& lazy : lazyResults) {
        report.print(
            "  %-4s %-44s %s\n", lazy.flaw.empty() ? "ok" : "FAIL", lazy.name.c_str(),
            lazy.passes.empty() ? "none" : printableLine(app::join(lazy.passes, "; ")).c_str());
        entries.push_back(
            {{"variant", lazy.name}, {"passed", lazy.flaw.empty()}, {"accepted_by", lazy.passes}});
        if (lazy.flaw.empty()) continue;
        report.fail();
        entries.back()["error"] = lazy.flaw;
        report.print("             %s.\n", lazy.flaw.c_str());
    }
    report.set("lazy_results", entries);
}

// Some changes are harmless, so only the author can say whether a mutant should have lost marks.
void reportMutants(const Answer& solution, const Grader& grader, app::Report& report) {
    const std::vector<Mutant> mutants = mutantsOf(solution);
    std::vector<std::optional<Finding>> findings(mutants.size());
    inParallel(mutants.size(), usableCores(),
               [&](size_t i) { findings[i] = grader.firstFinding(mutants[i].answer); });
    app::Json entries = app::Json::array();
    report.print("\nMutants of the solution, and why each loses marks:\n");
    for (size_t i = 0; i < mutants.size(); ++i) {
        const std::string diagnosis = findings[i].value_or(Finding{}).diagnosis;
        report.print(
            "  %-4s %-44s %s\n", diagnosis.empty() || diagnosis == "compile-error" ? "LOOK" : "ok",
            printableLine(mutants[i].name).c_str(),
            diagnosis.empty() ? "keeps full marks. If it is wrong, add a case" : diagnosis.c_str());
        entries.push_back({{"variant", mutants[i].name}, {"keeps_full_marks", diagnosis.empty()}});
        if (!diagnosis.empty()) entries.back()["diagnosis"] = diagnosis;
    }
    report.set("mutants", entries);
}

// A solution that is wrong at the bench's size stops the command, with the reason.
void reportBench(const Lab& lab, const Grader& grader, app::Report& report) {
    if (!lab.bench) return;
    const std::unique_ptr<Timekeeper> timekeeper = grader.timekeeper(usableCores());
    const std::optional<Speed> speed = timekeeper ? timekeeper->solution() : std::nullopt;
    report.set("speed", speed ? toJson(*speed) : app::Json());
    if (!speed) {
        report.print("\nThe bench was not tried, because that needs a GPU.\n");
        return;
    }
    report.print("\nThe solution is right in the bench: %s.\n", speedText(*speed).c_str());
    report.print(
        "To state that for handouts, put this in \"bench\": \"stated\": {\"rate\": %.5g, \"gpu\": "
        "%s}\n",
        speed->rate, app::Json(speed->gpu).dump().c_str());
}

}  // namespace

void newLab(const NewFolderOptions& options, app::Report& report) {
    if (!std::regex_match(options.name, std::regex("[A-Za-z][A-Za-z0-9_-]{0,39}")))
        throw app::UsageError("a lab's name is a letter, then up to 39 letters, digits, - or _");
    FileSet files;
    addFiles(files, toolFile("new-lab"), "");
    for (auto& file : files) file.second = replaced(file.second, "@NAME@", options.name);
    addFiles(files, toolFile("lab.schema.json"), "lab.schema.json");
    writeNewFiles(files, options.folder);
    report.set("lab", options.name);
    report.set("folder", options.folder);
    report.print(
        "%s holds a small lab that works. Make it yours, as %s describes.\nThen run: lab verify "
        "%s\n",
        options.folder.c_str(), (support::shareFolder() / "docs/lab-format.md").c_str(),
        shellWord(fs::absolute(options.folder)).c_str());
}

void verifyLab(const VerifyOptions& options, app::Report& report) {
    const Lab lab = findLab(options.lab);
    refuseWarnings(lab);
    readText(lab.folder / "README.md");
    readHints(lab);
    const std::vector<Proof> proofs = proofsOf(lab);
    const Conditions& conditions = options.conditions;
    const Grader grader(lab, conditions);
    std::vector<Marks> allMarks(proofs.size());
    inParallel(proofs.size(), usableCores(),
               [&](size_t i) { allMarks[i] = grader.mark(proofs[i].answer, 1); });

    report.set("lab", lab.name);
    report.set("seed", conditions.seed);
    report.set("checked_on", grader.checkedOn());
    report.print("%s, seed %" PRIu64 ", checked on: %s\n\n", lab.name.c_str(), conditions.seed,
                 app::join(grader.checkedOn(), ", ").c_str());
    app::Json results = app::Json::array();
    for (size_t i = 0; i < proofs.size(); ++i) {
        const Marks& marks = allMarks[i];
        const std::string flaw = proofs[i].flawIn(marks);
        report.print("  %-4s %2d/%-2d %-38s %s\n", flaw.empty() ? "ok" : "FAIL", marks.score(),
                     marks.maxScore(), proofs[i].file.c_str(),
                     app::join(diagnosesOf(marks), ", ").c_str());
        results.push_back({{"variant", proofs[i].file},
                           {"passed", flaw.empty()},
                           {"score", marks.score()},
                           {"max_score", marks.maxScore()},
                           {"diagnoses", diagnosesOf(marks)}});
        if (flaw.empty()) continue;
        report.fail();
        results.back()["error"] = flaw;
        report.print("             %s. See why: lab check %s --lab %s --seed %" PRIu64 "\n",
                     flaw.c_str(), shellWord(lab.folder / proofs[i].file).c_str(),
                     shellWord(options.lab).c_str(), conditions.seed);
    }
    report.set("results", results);
    reportLazyResults(tryLazyResults(lab, grader.exam()), report);
    if (report.passed()) reportMutants(proofs.front().answer, grader, report);
    if (report.passed()) reportBench(lab, grader, report);
    report.print(report.passed() ? "\nThe lab is sound.\n" : "\nThe lab is not sound yet.\n");
}

}  // namespace primer::lab
