#include "lab/marking/timekeeper.hpp"

#include <algorithm>
#include <utility>

#include "app/errors.hpp"
#include "app/peaks.hpp"
#include "app/text.hpp"
#include "lab/content/ranges.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/marking/findings.hpp"

namespace primer::lab {
namespace {

constexpr double kCpuSecondsPerCall = 30;  // mostly for the reference
constexpr double kEmulatorSeconds = 300;

// An estimate is the same each time, so it needs one call.
Lab withCaseForEachCall(Lab lab, const Bench& bench, bool hasGpu) {
    lab.cases.assign(hasGpu ? Timekeeper::kCalls : 1, bench.problem);
    for (size_t i = 0; i < lab.cases.size(); ++i) lab.cases[i].position = i;  // for other inputs
    lab.seconds = std::max(lab.seconds, hasGpu ? kCpuSecondsPerCall : kEmulatorSeconds);
    lab.sizeLimits = kBenchLimits;
    return lab;
}

// The least traffic that the task needs: each input is read once, and each result is written once.
double bytesIn(const Lab& lab, const Problem& problem) {
    size_t bytes = 0;
    for (const size_t i : lab.stages[problem.stage].parameters) {
        const Argument& argument = lab.arguments[i];
        const size_t passes = (argument.isInput() ? 1 : 0) + (argument.isResult() ? 1 : 0);
        bytes += passes * problem.inputs[i].size() * argument.type->bytes;
    }
    return static_cast<double>(bytes);
}

// Nothing if the link to the host sets the limit, because CUDA does not report its speed.
std::optional<double> peakFor(const Lab& lab, const Problem& problem, const TimingReport& card,
                              bool countsFlops) {
    const auto isOnHost = [&](size_t i) { return lab.arguments[i].isOnHost(); };
    if (anyOf(lab.stages[problem.stage].parameters, isOnHost)) return std::nullopt;
    if (countsFlops)
        return app::peakFlopsPerSecond(card.capability, card.multiprocessors, card.clockKhz);
    return app::peakBytesPerSecond(card.memoryClockKhz, card.memoryBusBits, card.isIntegrated != 0);
}

}  // namespace

bool hasSolution(const Lab& lab) {
    return fs::exists(lab.folder / "solution.cu");
}

Timekeeper::Timekeeper(const Lab& lab, Bench bench, Sandbox sandbox, const std::optional<Gpu>& gpu,
                       unsigned threads)
    : bench_(std::move(bench)),
      calls_(withCaseForEachCall(lab, bench_, gpu.has_value())),
      sandbox_(std::move(sandbox)),
      harness_(calls_, sandbox_, gpu, Harness::Purpose::Timing),
      exam_(Harness(calls_, sandbox_), secretNumber(), threads) {
    if (!hasSolution(lab)) return;
    const fs::path file = lab.folder / "solution.cu";
    const SpeedMark timed = time(*build(readAnswer(lab, file)));
    if (timed.finding) {
        throw app::UsageError(file.string() + " fails the lab's bench (" + sizes() + ").\n" +
                              app::trimmed(findingText(*timed.finding)));
    }
    solution_ = timed.speed;
    if (solution_) solution_->ratio = 1;
}

std::unique_ptr<Program> Timekeeper::build(const Answer& answer, bool needsPrints) const {
    return std::make_unique<Program>(harness_, calls_.sourceName(),
                                     needsPrints ? answer : withoutPrints(answer), "-O2");
}

SpeedMark Timekeeper::time(const Program& program) const {
    SpeedMark mark{calls_.speedPoints(), true};
    mark.finding = diagnoseCompilation(program.compilation());
    if (mark.finding) return mark;

    std::vector<const Problem*> problems(calls_.cases.size());
    for (size_t i = 0; i < problems.size(); ++i) problems[i] = &exam_.problem(i);
    const std::vector<Run> runs = program.run(problems);
    for (size_t i = 0; i < runs.size(); ++i) {
        mark.finding = exam_.judge(i, runs[i]);
        if (!mark.finding) continue;
        if (i == 0 || !runs[i].outputs) return mark;
        mark.finding->what.insert(0, "The first call was right, but a later one was not. ");
        mark.finding->reason =
            "something is kept from one call to the next, or there is a race. Each call has new "
            "inputs, and must do all the work.";
        return mark;
    }
    mark.speed = speedOf(runs.front().timing);
    if (harness_.gpu) mark.earned = bench_.pointsFor(mark.speed->ratio);
    return mark;
}

Speed Timekeeper::speedOf(const TimingReport& timing) const {
    const Problem& problem = exam_.problem(0);
    const bool countsFlops = !bench_.flops.empty();
    double work = countsFlops ? 1 : bytesIn(calls_, problem);
    for (const Amount& factor : bench_.flops) work *= problem.valueOf(factor);
    const double seconds = timing.seconds;
    Speed speed{harness_.gpu ? harness_.gpu->name : "", seconds, work / seconds / 1e9,
                bench_.unit()};

    const std::optional<double> peak = peakFor(calls_, problem, timing, countsFlops);
    if (peak && harness_.gpu) speed.shareOfPeak = work / seconds / *peak;
    if (solution_) {
        speed.ratio = solution_->seconds / seconds;
    } else if (bench_.stated) {
        speed.ratio = speed.rate / bench_.stated->rate;
    }
    return speed;
}

}  // namespace primer::lab
