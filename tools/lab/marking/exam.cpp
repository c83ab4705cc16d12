#include "lab/marking/exam.hpp"

#include "app/errors.hpp"
#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/marking/findings.hpp"
#include "lab/running/parallel.hpp"

namespace primer::lab {

Exam::Exam(const Harness& harness, uint64_t seed, unsigned threads, bool inBackground)
    : lab_(harness.lab),
      problems_(lab_.cases.size()),
      answers_(lab_.cases.size()),
      wideIntegers_(lab_.cases.size()),
      prepared_(
          std::async(std::launch::async, &Exam::prepare, this, std::cref(harness), seed, threads)) {
    if (!inBackground) prepared_.get();
}

void Exam::prepare(const Harness& harness, uint64_t seed, unsigned threads) {
    std::optional<AuthorsProgram> generator;
    if (lab_.hasGenerator()) generator.emplace(harness.sandbox, lab_, kGeneratorFile);
    if (lab_.hasCustomCheck()) checker_.emplace(harness.sandbox, lab_, kCheckFile);
    inParallel(problems_.size(), threads, [&](size_t i) {
        problems_[i] = drawProblem(lab_, i, seed, generator ? &*generator : nullptr);
    });

    const fs::path file = lab_.folder / "reference.cpp";
    const auto refuse = [&](const std::optional<Finding>& finding) {
        if (finding)
            throw app::UsageError(file.string() + ": " + finding->what + "\n" + finding->evidence);
    };
    const Program reference(harness, file.filename(), {readText(file)});
    refuse(diagnoseCompilation(reference.compilation()));
    inParallel(problems_.size(), threads, [&](size_t i) {
        Run run = reference.run(problems_[i]);
        refuse(diagnoseEnding(run, lab_, problems_[i]));
        answers_[i] = std::move(run.outputs).value_or(Values{});
        wideIntegers_[i] = run.wideIntegers;
        if (const std::optional<Finding> finding = askCustomCheck(i, answers_[i])) {
            throw app::UsageError((lab_.folder / kCheckFile).string() +
                                  " refuses the reference's own results in the case \"" +
                                  lab_.cases[i].name + "\": " + finding->what);
        }
    });
}

std::optional<Finding> Exam::judge(size_t caseIndex, const Run& run) const {
    std::optional<Finding> finding = diagnoseEnding(run, lab_, problems_[caseIndex]);
    if (finding || !run.outputs) return finding;
    finding = judgeValues(caseIndex, *run.outputs, run.report.largestLaunch);
    if (finding || run.wideIntegers == wideIntegers_[caseIndex]) return finding;
    return Finding{"wrong-values", "A 64-bit integer above 2^53 is wrong in its last digits."};
}

std::optional<Finding> Exam::judgeValues(size_t caseIndex, const Values& outputs,
                                         const std::optional<Launch>& launch) const {
    const Problem& asked = problems_[caseIndex];
    for (const size_t i : lab_.stages[asked.stage].results) {
        if (lab_.arguments[i].hasCustomCheck) continue;
        const Comparison array{lab_.arguments[i], asked.shapes[i],        asked.inputs[i],
                               outputs[i],        answers_[caseIndex][i], lab_.tolerance};
        std::optional<Finding> finding = diagnoseValues(array, launch);
        if (!finding) continue;
        finding->wrongCell = Cell{i, array.wrongCells().front()};
        return finding;
    }
    return askCustomCheck(caseIndex, outputs);
}

std::optional<Finding> Exam::askCustomCheck(size_t caseIndex, const Values& outputs) const {
    const Problem& asked = problems_[caseIndex];
    const std::vector<size_t>& results = lab_.stages[asked.stage].results;
    const auto needsIt = [&](size_t i) { return lab_.arguments[i].hasCustomCheck; };
    if (!checker_ || !anyOf(results, needsIt)) return std::nullopt;

    author::Arguments given;
    author::Arguments got;
    author::Arguments expected;
    for (size_t i = 0; i < lab_.arguments.size(); ++i)
        given.set(lab_.arguments[i].name, asked.inputs[i]);
    for (const size_t i : results) {
        got.set(lab_.arguments[i].name, outputs[i]);
        expected.set(lab_.arguments[i].name, answers_[caseIndex][i]);
    }
    const author::Arguments output = checker_->run({given, got, expected});
    if (!output.has("complaint")) throw app::UsageError("check.cpp exited, and did not return");
    const author::Array& letters = output.array("complaint");
    if (letters.empty()) return std::nullopt;
    return Finding{"check-failed", app::trimmed(excerpt({letters.begin(), letters.end()}, 10))};
}

}  // namespace primer::lab
