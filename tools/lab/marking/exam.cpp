#include "lab/marking/exam.hpp"

#include "app/errors.hpp"
#include "lab/marking/endings.hpp"
#include "lab/marking/patterns.hpp"
#include "lab/running/parallel.hpp"

namespace primer::lab {

Exam::Exam(const Harness& harness, uint64_t seed, unsigned threads)
    : lab_(harness.lab), answers_(lab_.cases.size()) {
    for (size_t i = 0; i < lab_.cases.size(); ++i) problems_.push_back(drawProblem(lab_, i, seed));

    const fs::path file = lab_.folder / "reference.cpp";
    const auto refuse = [&](const std::optional<Finding>& finding) {
        if (finding)
            throw app::UsageError(file.string() + ": " + finding->what + "\n" + finding->evidence);
    };
    // Plain loops will do for a reference: unchecked, the emulator's device memory is the host's.
    const Program reference(harness, file.filename(), {readText(file)});
    refuse(diagnoseCompilation(reference.compilation(), lab_));
    inParallel(problems_.size(), threads, [&](size_t i) {
        const Run run = reference.run(problems_[i]);
        refuse(diagnoseEnding(run));
        answers_[i] = run.outputs.value_or(Values{});
    });
}

std::optional<Finding> Exam::judge(size_t caseIndex, const Run& run) const {
    if (!run.ending.succeeded() || !run.outputs) return diagnoseEnding(run);
    return judgeValues(caseIndex, *run.outputs, run.activity.largestLaunch());
}

std::optional<Finding> Exam::judgeValues(size_t caseIndex, const Values& outputs,
                                         const std::optional<Launch>& launch) const {
    const Problem& asked = problems_[caseIndex];
    for (size_t i = 0; i < lab_.arguments.size(); ++i) {
        if (!lab_.arguments[i].isResult()) continue;
        const Comparison array{lab_.arguments[i], asked.shapes[i],        asked.inputs[i],
                               outputs[i],        answers_[caseIndex][i], lab_.tolerance};
        std::optional<Finding> finding = diagnoseValues(array, launch);
        if (!finding) continue;
        const size_t first = array.wrongCells().front();
        finding->wrongCell = Cell{i, first, first / array.columns(), first % array.columns()};
        return finding;
    }
    return std::nullopt;
}

}  // namespace primer::lab
