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

// What the answer's files show about why it does not build.
void explainFailedBuild(const Lab& lab, const Answer& answer, Finding& finding) {
    if (finding.diagnosis != "compile-error" && finding.diagnosis != "function-missing") return;
    for (const std::string& name : lab.otherSources) {
        if (answer.otherFiles.count(name) == 0)
            finding.what += " The lab also links " + name + ", which is not among your files.";
    }
    if (finding.reason.empty() && hasPastedSigns(answer.source))
        finding.reason =
            "code pasted from a page or a PDF can hold odd spaces, quotes and dashes that look "
            "like plain ones. Type that line again.";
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

Marks Grader::blankMarks() const {
    Marks marks{lab_.name, seed_, checkedOn(), {}, rulesInWords(lab_)};
    for (size_t i = 0; i < lab_.cases.size(); ++i) {
        const Case& each = lab_.cases[i];
        marks.cases.push_back({each.name,
                               "",
                               each.points,
                               {},
                               limitsInWords(each),
                               lab_.stages[each.stage].name,
                               each.isHidden});
    }
    marks.withheldPoints = sumOf(lab_.withheldCases, &Case::points);
    marks.forSpeed.points = lab_.speedPoints();
    return marks;
}

// These come last, because they wait for the exam.
Marks Grader::withSizes(Marks marks) const {
    for (size_t i = 0; i < marks.cases.size(); ++i) marks.cases[i].sizes = exam_.problem(i).sizes;
    return marks;
}

std::string Grader::pageOf(const Answer& answer, size_t caseIndex) const {
    const Program program(harness_, lab_.sourceName(), answer, "--check");
    if (!program.compilation().succeeded()) return "";
    RunOptions options;
    options.wantsPage = true;
    return program.run(exam_.problem(caseIndex), options).page;
}

Marks Grader::mark(const Answer& answer, unsigned threads) const try {
    Marks marks = blankMarks();
    if (const std::optional<Finding> finding = diagnoseTestForEmulator(lab_, answer)) {
        for (CaseMark& mark : marks.cases) mark.finding = finding;
        return withSizes(marks);
    }
    markOnEmulator(harness_, exam_, answer, threads, marks);
    if (gpuHarness_) markOnGpu(*gpuHarness_, exam_, answer, threads, marks);
    for (CaseMark& mark : marks.cases) {
        if (!mark.finding) continue;
        explainFailedBuild(lab_, answer, *mark.finding);
        const auto advice = lab_.advice.find(mark.finding->diagnosis);
        if (mark.finding->isReasonSeen || advice == lab_.advice.end()) continue;
        mark.finding->reason.clear();
        mark.finding->advice = advice->second;
    }
    return withSizes(marks);
} catch (const std::bad_alloc&) {
    throw std::runtime_error("the machine has too little memory left");
}

}  // namespace primer::lab
