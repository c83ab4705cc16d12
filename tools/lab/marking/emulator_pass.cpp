#include "lab/marking/emulator_pass.hpp"

#include <algorithm>
#include <mutex>

#include "app/text.hpp"
#include "lab/content/text.hpp"
#include "lab/marking/endings.hpp"
#include "lab/marking/patterns.hpp"
#include "lab/running/parallel.hpp"

namespace primer::lab {
namespace {

std::optional<Finding> diagnoseHostWork(const Lab& lab, const Problem& problem,
                                        const Activity& activity) {
    bool hasInputs = false;
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        if (problem.inputs[i].empty())
            return std::nullopt;  // with no data, there is nothing to launch
        hasInputs = hasInputs || (lab.arguments[i].isArray() && lab.arguments[i].random);
    }
    const uint64_t touched =
        activity.count(hasInputs ? "global_bytes_read" : "global_bytes_written") +
        activity.count("global_atomics");
    if (touched > 0) return std::nullopt;
    return Finding{"no-kernel",
                   activity.count("launches") == 0
                       ? "No kernel was launched."
                       : "A kernel was launched, but it did not touch the data.",
                   "the kernel or its launch is not written yet, or the work is done on the host, "
                   "which earns nothing."};
}

std::optional<Finding> diagnoseCount(const Limit& limit, const Activity& activity) {
    const Count& count = *limit.count;
    const uint64_t actual = activity.count(count.name);
    if (limit.isCeiling ? actual <= limit.bound : actual >= limit.bound) return std::nullopt;
    return Finding{(limit.isCeiling ? "too-many-" : "too-few-") + replaced(count.name, "_", "-"),
                   std::string("The values are right, but the count of ") + count.description +
                       " is " + std::to_string(actual) +
                       (limit.isCeiling ? ", and may be at most " : ", and must be at least ") +
                       std::to_string(limit.bound) + ".",
                   limit.isCeiling ? count.whyTooMany : count.whyTooFew};
}

class EmulatorPass {
public:
    EmulatorPass(const Harness& harness, const Exam& exam, const Answer& answer)
        : harness_(harness),
          lab_(harness.lab),
          exam_(exam),
          answer_(answer),
          checked_(harness, lab_.sourceName(), answer, "--check") {}

    std::optional<Finding> mark(size_t caseIndex) {
        if (auto finding = diagnoseCompilation(checked_.compilation(), lab_)) return finding;
        const Run run = checked_.run(exam_.problem(caseIndex));
        std::optional<Finding> finding = diagnose(caseIndex, run);
        if (finding && !run.ending.out.empty())
            finding->evidence += (finding->evidence.empty() ? "" : "\n") +
                                 ("It printed:\n" + excerpt(run.ending.out, 10));
        return finding;
    }

private:
    std::optional<Finding> diagnose(size_t caseIndex, const Run& run) {
        std::optional<Finding> finding = exam_.judge(caseIndex, run);
        // A kernel that ran and left wrong values is better explained by those.
        if (run.outputs && (!finding || run.activity.count("launches") == 0)) {
            if (auto onHost = diagnoseHostWork(lab_, exam_.problem(caseIndex), run.activity))
                finding = onHost;
        }
        if (!finding) return diagnoseCounts(caseIndex, run.activity);
        if (auto refused = diagnoseLaunch(run.activity)) return refused;
        return finding->diagnosis == "race-on-global-memory" ? lookBehindRace(caseIndex, *finding)
                                                             : finding;
    }

    // Blocks that ignore blockIdx race with each other, but atomics are not the cure for that.
    Finding lookBehindRace(size_t caseIndex, const Finding& race) {
        const Problem& problem = exam_.problem(caseIndex);
        const Run run = profiled().run(problem);
        std::optional<Finding> pattern = exam_.judge(caseIndex, run);
        if (!pattern || pattern->diagnosis != kFirstBlockOnly) return race;
        pattern->what += " The blocks also race with each other there.";
        return *pattern;
    }

    std::optional<Finding> diagnoseCounts(size_t caseIndex, const Activity& activity) {
        std::optional<Run> profile;
        for (const Limit& limit : lab_.cases[caseIndex].limits) {
            if (!limit.count->needsProfile) {
                if (auto finding = diagnoseCount(limit, activity)) return finding;
                continue;
            }
            if (!profile) profile = profiled().run(exam_.problem(caseIndex));
            if (auto finding = exam_.judge(caseIndex, *profile)) return finding;
            if (auto finding = diagnoseCount(limit, profile->activity)) {
                finding->evidence = excerpt(app::trimmed(profile->ending.err), 20);
                return finding;
            }
        }
        return std::nullopt;
    }

    // It has no checker, so it runs on past a race. Few submissions need it.
    const Program& profiled() {
        const std::lock_guard<std::mutex> lock(mutex_);
        return profiled_ ? *profiled_
                         : profiled_.emplace(harness_, lab_.sourceName(), answer_, "--profile");
    }

    const Harness& harness_;
    const Lab& lab_;
    const Exam& exam_;
    const Answer& answer_;
    Program checked_;
    std::mutex mutex_;
    std::optional<Program> profiled_;
};

}  // namespace

void markOnEmulator(const Harness& harness, const Exam& exam, const Answer& answer,
                    unsigned threads, Marks& marks) {
    EmulatorPass pass(harness, exam, answer);
    inParallel(marks.cases.size(), threads,
               [&](size_t i) { marks.cases[i].finding = pass.mark(i); });
}

}  // namespace primer::lab
