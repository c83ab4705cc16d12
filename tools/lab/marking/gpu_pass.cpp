// Runs the cases that passed on the emulator again on a GPU, and under compute-sanitizer.
#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/exam.hpp"
#include "lab/marking/findings.hpp"
#include "lab/running/parallel.hpp"

namespace primer::lab {
namespace {

const std::vector<std::string> kTools{"memcheck", "racecheck", "initcheck", "synccheck"};

std::optional<Finding> judgeUnder(const std::string& tool, const Exam& exam, size_t caseIndex,
                                  const Run& run) {
    if (tool.empty() || run.ending.code != Program::kSanitizerExitCode)
        return exam.judge(caseIndex, run);
    std::string report;
    const std::string mark = "========= ";
    for (const std::string& line : linesOf(run.ending.out)) {
        if (app::startsWith(line, mark) && line.size() > mark.size())
            report += line.substr(mark.size()) + "\n";
    }
    return Finding{"sanitizer-" + tool, "compute-sanitizer's " + tool + " found a fault.", "",
                   excerpt(report, 12)};
}

using Failures = std::map<size_t, Finding>;  // by case

// Starting CUDA takes longer than the cases do, so they share a process unless one fails.
Failures runUnder(const std::string& tool, const Program& program, const Exam& exam,
                  const std::vector<size_t>& cases) {
    const auto problems = transformed(cases, [&](size_t i) { return &exam.problem(i); });
    const std::vector<Run> runs = program.run(problems, {tool});
    Failures failures;
    for (size_t i = 0; i < cases.size(); ++i) {
        const bool mayBeAnothersFault = !runs[i].ending.succeeded() && cases.size() > 1;
        const Run run = mayBeAnothersFault ? program.run(*problems[i], {tool}) : runs[i];
        if (const auto finding = judgeUnder(tool, exam, cases[i], run))
            failures[cases[i]] = *finding;
    }
    return failures;
}

}  // namespace

void markOnGpu(const Harness& harness, const Exam& exam, const Answer& answer, unsigned threads,
               Marks& marks) {
    const Gpu gpu = harness.gpu.value_or(Gpu{});
    std::vector<size_t> cases;
    for (size_t i = 0; i < marks.cases.size(); ++i) {
        if (!marks.cases[i].finding) cases.push_back(i);
    }
    if (cases.empty()) return;
    const auto fail = [&](size_t caseIndex, const std::optional<Finding>& finding) {
        std::optional<Finding>& kept = marks.cases[caseIndex].finding;
        if (kept || !finding) return;
        kept = finding;
        kept->what = "It passed on the emulator, but not on the " + gpu.name + ". " + kept->what;
    };

    const Program program(harness, harness.lab.sourceName(),
                          marks.needsPrints ? answer : withoutPrints(answer));
    if (!program.compilation().succeeded()) {
        for (const size_t i : cases) fail(i, diagnoseCompilation(program.compilation()));
        return;
    }
    const Failures plain = runUnder("", program, exam, cases);

    // A case that never ends would use up its time again under each tool.
    const std::vector<size_t> inTime = filtered(cases, [&](size_t i) {
        return plain.count(i) == 0 || plain.at(i).diagnosis != "out-of-time";
    });
    std::vector<Failures> byTool(gpu.sanitizer.empty() || inTime.empty() ? 0 : kTools.size());
    inParallel(byTool.size(), threads,
               [&](size_t tool) { byTool[tool] = runUnder(kTools[tool], program, exam, inTime); });

    // A sanitizer's report names the line, so it goes before the plain run's.
    byTool.push_back(plain);
    for (const Failures& failures : byTool) {
        for (const auto& [i, finding] : failures) fail(i, finding);
    }
}

}  // namespace primer::lab
