// lab bench.
#include <algorithm>

#include "app/errors.hpp"
#include "lab/commands/commands.hpp"
#include "lab/content/ranges.hpp"
#include "lab/marking/feedback.hpp"

namespace primer::lab {
namespace {

// Without both, the emulator estimates the times.
std::optional<Gpu> gpuWithNvcc(const Lab& lab, app::Report& report) {
    std::optional<Gpu> gpu = findGpu();
    if (gpu && !gpu->nvcc.empty()) return gpu;
    report.print("%s, so the emulator will estimate the times. That may take a minute.\n",
                 gpu ? "nvcc was not found" : "CUDA finds no GPU");
    if (lab.speedPoints() > 0)
        report.print("%s without a GPU, and costs you nothing.\n",
                     notAssessedText(lab.speedPoints()).c_str());
    return std::nullopt;
}

void printComparison(const Speed& own, const std::optional<Speed>& solution, const Bench& bench,
                     app::Report& report) {
    const bool isEstimate = own.gpu.empty();
    const char* about = isEstimate ? "about " : "";
    report.print("  Your answer:         %s%s\n", about, speedText(own).c_str());
    if (solution) {
        report.print("  The lab's solution:  %s%s\n", about, speedText(*solution).c_str());
    } else if (bench.stated) {
        report.print("  The lab's solution:  %s, as stated for this card: %s\n",
                     rateText(bench.stated->rate, bench.unit()).c_str(),
                     printableLine(bench.stated->gpu).c_str());
    } else {
        return report.print("\nThe handout states no rate to compare that with.\n");
    }
    report.print("\n%s answer has %s times the speed of the solution.\n",
                 isEstimate ? "By this estimate, your" : "Your", ratioText(own.ratio).c_str());
}

void reportPoints(const SpeedMark& mark, const Marks& checked, const Bench& bench,
                  app::Report& report) {
    const int earned = checked.areFull() ? mark.earned : 0;
    report.set("speed_score", earned);
    if (!checked.areFull()) {
        report.print("It earns no points for speed until it passes every case of lab check.\n");
        return;
    }
    report.print("That would earn %d of the %s for speed.\n", earned,
                 pointsText(mark.points).c_str());
    const auto next = std::find_if(bench.bands.begin(), bench.bands.end(),
                                   [&](const SpeedBand& band) { return band.points > earned; });
    if (next != bench.bands.end())
        report.print("A ratio of %g earns %s.\n", next->ratio, pointsText(next->points).c_str());
}

}  // namespace

void benchWork(const WorkOptions& options, app::Report& report) {
    const Work work = findWork(options);
    const Lab& lab = work.lab;
    if (!lab.bench)
        throw app::UsageError("the lab " + lab.name +
                              " is not about speed: its lab.json has no \"bench\". Use lab check.");
    const Bench& bench = *lab.bench;
    const Answer answer = readAnswer(lab, work.file);
    const std::optional<Gpu> gpu = gpuWithNvcc(lab, report);
    report.set("lab", lab.name);
    report.set("gpu", gpu ? app::Json(gpu->name) : app::Json());

    // The emulator's checker sees races that a timed run may get away with.
    const Marks checked = Grader(lab, {freshSeed()}).mark(answer, usableCores());
    report.set("score", checked.score());
    report.set("max_score", checked.maxScore());
    // An answer that only breaks a limit is right but slow, and its time is worth seeing.
    if (!allOf(diagnosesOf(checked), isAboutCount)) {
        report.print("%s", feedbackText(checked).c_str());
        report.failWithError("only a right answer is timed. Fix it first, with lab check " +
                             sameWork(options));
        return;
    }

    const Timekeeper timekeeper(lab, bench, Sandbox(Isolation::None, {}), gpu, usableCores());
    const SpeedMark mark = timekeeper.time(*timekeeper.build(answer, checked.needsPrints));
    report.set("sizes", timekeeper.sizes());
    report.print("%s%s (%s)\n\n", lab.name.c_str(),
                 (gpu ? " on " + gpu->name : ", estimated for an H100").c_str(),
                 timekeeper.sizes().c_str());
    if (mark.finding) {
        report.set("diagnosis", mark.finding->diagnosis);
        report.failWithError("it fails on the large problem, so it gets no time.\n" +
                             app::trimmed(findingText(*mark.finding)));
    }
    if (!mark.speed) return;
    const std::optional<Speed>& solution = timekeeper.solution();
    printComparison(*mark.speed, solution, bench, report);
    app::Json speed = toJson(*mark.speed);
    if (!solution && !bench.stated) speed["ratio"] = nullptr;
    if (!gpu) {
        // It has keys of its own, so that nothing can take it for a measurement.
        app::Json estimate{
            {"card", "H100"}, {"seconds", speed["seconds"]}, {"ratio", speed["ratio"]}};
        if (solution) estimate["solution_seconds"] = solution->seconds;
        report.set("estimate", estimate);
        return report.print("An estimate is not a measurement, and earns no points.\n");
    }
    report.set("max_speed_score", mark.points);
    report.set("speed_score", nullptr);
    report.set("speed", speed);
    if (solution) {
        report.set("solution", toJson(*solution));
    } else {
        if (!bench.stated) return;
        report.set("stated", {{"rate", bench.stated->rate}, {"gpu", bench.stated->gpu}});
        if (bench.stated->gpu != gpu->name)
            return report.print(
                "That compares two cards as well as two programs, so it is a rough guide.\n");
    }
    if (mark.points > 0) reportPoints(mark, checked, bench, report);
}

}  // namespace primer::lab
