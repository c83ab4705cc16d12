// Marks a submission on the emulator: for faults, values, use of kernels, and counts.
#include <set>

#include "lab/content/ranges.hpp"
#include "lab/marking/exam.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/marking/findings.hpp"
#include "lab/running/parallel.hpp"

namespace primer::lab {
namespace {

// With few blocks, one shuffle often leaves the first or the last block in its place.
unsigned shufflesFor(const RunReport& report) {
    constexpr uint64_t kFewBlocks = 16;
    const Launch launch = report.largestLaunch.value_or(Launch{});
    if (report.count("threads") <= 1) return 0;
    return launch.blocks() > 1 && launch.blocks() <= kFewBlocks ? 3 : 1;
}

void addPrinted(Finding& finding, const std::string& printed) {
    if (printed.empty()) return;
    finding.evidence +=
        (finding.evidence.empty() ? "It printed:\n" : "\nIt printed:\n") + excerpt(printed, 10);
}

class EmulatorPass {
public:
    EmulatorPass(const Harness& harness, const Exam& exam, const Answer& answer)
        : harness_(harness), exam_(exam), answer_(answer), checked_(build(silent_)) {}

    // Hidden cases run last. Without bubblewrap, an answer could keep one's inputs in a file, and
    // print them in a case that the student sees.
    void markAll(unsigned threads, Marks& marks) {
        for (const bool areHidden : {false, true}) {
            const auto markThem = [&] {
                inParallel(marks.cases.size(), threads, [&](size_t i) {
                    if (marks.cases[i].isHidden == areHidden) marks.cases[i].finding = mark(i);
                });
            };
            markThem();
            if (silent_.prelude.empty() || marks.needsPrints || addPrints(areHidden, marks))
                continue;
            marks.needsPrints = true;
            checked_ = printing_ ? std::move(printing_) : build(answer_);
            markThem();
        }
        marks.warnings = warningsIn(checked_->compilation());
        settleDoubts(marks);
        addSeenCauses(marks, lab_, exam_, answer_, wrongRuns_);
    }

    std::optional<Finding> mark(size_t caseIndex) {
        wrongRuns_[caseIndex].reset();
        doubts_[caseIndex].reset();
        if (auto finding = diagnoseCompilation(checked_->compilation())) return finding;
        RunOptions options;
        options.profiles = anyOf(lab_.cases[caseIndex].limits,
                                 [](const Limit& limit) { return limit.count->needsProfile; });
        const Problem& problem = exam_.problem(caseIndex);
        const Run run = checked_->run(problem, options);
        std::optional<Finding> finding = diagnoseResult(caseIndex, run);
        if (!finding) finding = diagnoseOrder(caseIndex, run.report);
        if (!finding) finding = diagnoseCounts(caseIndex, run.report);
        if (!finding) finding = diagnoseSeed(caseIndex, run);
        if (finding) addPrinted(*finding, run.ending.out);
        if (!finding) doubts_[caseIndex] = suspectHostWork(lab_, problem, run.report);
        return finding;
    }

private:
    std::unique_ptr<Program> build(const Answer& answer) const {
        return std::make_unique<Program>(harness_, lab_.sourceName(), answer, "--check");
    }

    // Runs the answer with its prints, on the cases that the feedback explains. Returns false if it
    // needs them, as it does with printf("%d", i++).
    bool addPrints(bool areHidden, Marks& marks) {
        if (!checked_->compilation().succeeded()) return false;  // the prelude may be to blame
        std::set<std::string> explained;
        for (size_t i = 0; i < marks.cases.size(); ++i) {
            std::optional<Finding>& finding = marks.cases[i].finding;
            if (marks.cases[i].isHidden != areHidden || !finding ||
                !explained.insert(finding->diagnosis).second)
                continue;
            if (!printing_) printing_ = build(answer_);
            const Run run = printing_->run(exam_.problem(i));
            if (wrongRuns_[i] && !exam_.judge(i, run)) return false;
            addPrinted(*finding,
                       run.ending.out + (run.report.faults.empty() ? run.ending.err : ""));
        }
        return true;
    }

    // A tiny case has the benefit of the doubt only if no case of its stage shows work on the host.
    void settleDoubts(Marks& marks) const {
        for (size_t i = 0; i < marks.cases.size(); ++i) {
            const auto showsHostWork = [&](const CaseMark& other) {
                return other.stage == marks.cases[i].stage && other.finding &&
                       other.finding->diagnosis == kWorkOnTheHost;
            };
            if (doubts_[i] && anyOf(marks.cases, showsHostWork))
                marks.cases[i].finding = doubts_[i];
        }
    }

    std::optional<Finding> diagnoseResult(size_t caseIndex, const Run& run) {
        const Problem& problem = exam_.problem(caseIndex);
        if (auto library = diagnoseLibraryWork(lab_, run.report)) return library;
        std::optional<Finding> finding = exam_.judge(caseIndex, run);
        if (finding) wrongRuns_[caseIndex] = run;
        // A kernel that ran and left wrong values is better explained by those.
        if (run.outputs && (!finding || run.report.count("launches") == 0)) {
            if (auto idle = diagnoseIdleKernels(lab_, problem, run.report)) finding = idle;
            if (!finding) return diagnoseHostWork(lab_, problem, *run.outputs, run.report);
        }
        if (!finding) return std::nullopt;
        if (auto refused = diagnoseLaunch(run.report); refused && run.report.faults.empty())
            return refused;
        if (finding->diagnosis == "race-on-global-memory")
            return lookBehindRace(caseIndex, *finding);
        if (finding->wrongCell) {
            RunOptions closely;
            closely.wrongCell = finding->wrongCell;
            wrongRuns_[caseIndex] = checked_->run(problem, closely);
        }
        return finding;
    }

    // Blocks that ignore blockIdx race with each other, but atomics are not the fix for that.
    Finding lookBehindRace(size_t caseIndex, const Finding& race) {
        RunOptions onward;
        onward.keepsGoing = true;
        const Run run = checked_->run(exam_.problem(caseIndex), onward);
        if (!run.outputs) return race;
        std::optional<Finding> pattern =
            exam_.judgeValues(caseIndex, *run.outputs, run.report.largestLaunch);
        if (!pattern || pattern->diagnosis != kFirstBlockOnly) return race;
        pattern->what += " The blocks also race with each other there.";
        return *pattern;
    }

    // The case has passed with the blocks and warps in order.
    std::optional<Finding> diagnoseOrder(size_t caseIndex, const RunReport& report) const {
        const Problem& problem = exam_.problem(caseIndex);
        for (unsigned shuffle = 0; shuffle < shufflesFor(report); ++shuffle) {
            RunOptions shuffled;
            shuffled.shuffleSeed = problem.shuffleSeed + shuffle;
            std::optional<Finding> finding =
                exam_.judge(caseIndex, checked_->run(problem, shuffled));
            // A sum of floats may round differently in another order, and that is no mistake.
            if (!finding || finding->diagnosis == "nearly-right") continue;
            const std::string what =
                "It passes when the blocks and warps run in order, but not when they are shuffled.";
            if (!finding->wrongCell) {
                finding->what = what + " " + finding->what;
                return finding;
            }
            return Finding{
                "depends-on-order", what,
                "the code expects one block to run first or last, perhaps to clear or to finish a "
                "total. A GPU runs blocks in any order. Do that step before or after the launch.",
                finding->evidence};
        }
        return std::nullopt;
    }

    std::optional<Finding> diagnoseSeed(size_t caseIndex, const Run& run) const {
        const std::optional<size_t> argument = lab_.cases[caseIndex].seedArgument;
        if (!argument) return std::nullopt;
        Problem reseeded = exam_.problem(caseIndex);
        double& seed = reseeded.inputs[*argument].front();
        seed += seed > 1 ? -1 : 1;
        const bool isFixed = checked_->run(reseeded).outputs == run.outputs;
        if (!isFixed && checked_->run(exam_.problem(caseIndex)).outputs == run.outputs)
            return std::nullopt;
        return Finding{
            "seed-ignored",
            isFixed ? "Another seed gives exactly the same result."
                    : "The same seed gives another result in each run.",
            "the generator starts from a fixed number or from the clock. Start it from `" +
                lab_.arguments[*argument].name + "`."};
    }

    std::optional<Finding> diagnoseCounts(size_t caseIndex, const RunReport& report) const {
        for (const Limit& limit : lab_.cases[caseIndex].limits) {
            std::optional<Finding> finding = diagnoseCount(limit, report);
            if (!finding) continue;
            if (limit.count->needsProfile) finding->evidence = excerpt(report.profile, 20);
            return finding;
        }
        return std::nullopt;
    }

    const Harness& harness_;
    const Lab& lab_ = harness_.lab;
    const Exam& exam_;
    const Answer& answer_;
    const Answer silent_ = withoutPrints(answer_);
    std::unique_ptr<Program> checked_;
    std::unique_ptr<Program> printing_;  // null until a case fails

    // By case. The runs watch any first wrong cell.
    std::vector<std::optional<Finding>> doubts_{lab_.cases.size()};
    std::vector<std::optional<Run>> wrongRuns_{lab_.cases.size()};
};

}  // namespace

std::optional<Finding> firstFindingOnEmulator(const Harness& harness, const Exam& exam,
                                              const Answer& answer) {
    EmulatorPass pass(harness, exam, answer);
    std::optional<Finding> finding;
    for (size_t i = 0; i < harness.lab.cases.size() && !finding; ++i) finding = pass.mark(i);
    return finding;
}

void markOnEmulator(const Harness& harness, const Exam& exam, const Answer& answer,
                    unsigned threads, Marks& marks) {
    EmulatorPass(harness, exam, answer).markAll(threads, marks);
}

}  // namespace primer::lab
