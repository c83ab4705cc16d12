#include "lab/marking/grader.hpp"

#include <cstdio>
#include <mutex>
#include <stdexcept>

#include "app/text.hpp"
#include "lab/content/catalogue.hpp"
#include "lab/content/ranges.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/marking/findings.hpp"

namespace primer::lab {
namespace {

std::vector<fs::path> allSecrets(const Lab& lab, std::vector<fs::path> secrets) {
    secrets.insert(secrets.end(), {lab.folder, shippedLabsFolder()});
    std::vector<fs::path> existing;
    for (const fs::path& secret : secrets) {
        if (fs::is_directory(secret)) existing.push_back(fs::canonical(secret));
    }
    return existing;
}

void printWarnings(const Lab& lab) {
    for (const std::string& warning : lab.warnings)
        std::fprintf(stderr, "lab: warning: %s\n", warning.c_str());
}

void addWhatTheLabKnows(const Lab& lab, const Answer& answer, Finding& finding) {
    const bool isUnbuilt =
        finding.diagnosis == "compile-error" || finding.diagnosis == "function-missing";
    for (const std::string& name : lab.otherSources) {
        if (isUnbuilt && answer.otherFiles.count(name) == 0)
            finding.what += " The lab also links " + name + ", which is not among your files.";
    }
    if (finding.isReasonSeen || lab.advice.count(finding.diagnosis) == 0) return;
    finding.reason.clear();
    finding.advice = lab.advice.at(finding.diagnosis);
}

}  // namespace

uint64_t freshSeed() {
    return secretNumber() % 1'000'000;
}

Grader::Grader(const Lab& lab, const Conditions& conditions)
    : lab_(lab),
      seed_(conditions.seed),
      sandbox_(conditions.isolation, allSecrets(lab, conditions.secrets)),
      harness_(lab_, sandbox_),
      exam_(harness_, seed_, conditions.threads, conditions.overlaps) {
    static std::once_flag warned;
    std::call_once(warned, printWarnings, lab);
    if (conditions.gpu != GpuUse::Never) setUpGpu(conditions.gpu);
}

void Grader::setUpGpu(GpuUse use) {
    const std::optional<Gpu> gpu = findGpu();
    if (!gpu && use == GpuUse::IfPresent) return;
    try {
        if (!gpu) throw std::runtime_error("CUDA finds none");
        gpuHarness_.emplace(lab_, sandbox_, gpu);
    } catch (const std::runtime_error& error) {
        throwIfInterrupted();
        const std::string why = "the GPU cannot be used: " + app::trimmed(error.what()) +
                                "\n  Run doctor for the cause.";
        if (use == GpuUse::Required) throw std::runtime_error(why);
        std::fprintf(stderr, "lab: checking on the emulator alone, because %s\n", why.c_str());
    }
}

std::unique_ptr<Timekeeper> Grader::timekeeper(unsigned threads) const {
    if (!gpuHarness_ || !lab_.bench) return nullptr;
    return std::make_unique<Timekeeper>(lab_, *lab_.bench, sandbox_, gpuHarness_->gpu, threads);
}

std::vector<std::string> Grader::checkedOn() const {
    std::vector<std::string> places{"emulator"};
    if (!gpuHarness_ || !gpuHarness_->gpu) return places;
    places.push_back(gpuHarness_->gpu->name);
    if (!gpuHarness_->gpu->sanitizer.empty()) places.emplace_back("compute-sanitizer");
    return places;
}

std::string Grader::pageOf(const Answer& answer, size_t caseIndex) const {
    const Program program(harness_, lab_.sourceName(), answer, "--check");
    if (!program.compilation().succeeded()) return "";
    RunOptions options;
    options.wantsPage = true;
    return program.run(exam_.problem(caseIndex), options).page;
}

Marks Grader::mark(const Answer& answer, unsigned threads) const try {
    Marks marks{lab_.name, seed_, checkedOn(), {}, rulesInWords(lab_)};
    marks.withheldPoints = sumOf(lab_.withheldCases, &Case::points);
    marks.forSpeed.points = lab_.speedPoints();
    const std::optional<Finding> refusal = diagnoseTestForEmulator(lab_, answer);
    for (const Case& each : lab_.cases) {
        marks.cases.push_back({each.name, "", each.points, refusal, limitsInWords(each),
                               lab_.stages[each.stage].name, each.isHidden});
    }
    if (!refusal) markOnEmulator(harness_, exam_, answer, threads, marks);
    if (gpuHarness_) markOnGpu(*gpuHarness_, exam_, answer, threads, marks);
    // The sizes come last, because they wait for the exam.
    for (size_t i = 0; i < marks.cases.size(); ++i) {
        CaseMark& mark = marks.cases[i];
        mark.sizes = exam_.problem(i).sizes;
        if (mark.finding) addWhatTheLabKnows(lab_, answer, *mark.finding);
    }
    return marks;
} catch (const std::bad_alloc&) {
    throw std::runtime_error("the machine has too little memory left");
}

}  // namespace primer::lab
