#include "lab/running/program.hpp"

#include <algorithm>
#include <cmath>

#include "lab/files/cipher.hpp"
#include "lab/files/glue.hpp"

namespace primer::lab {
namespace {

constexpr double kGpuStartSeconds = 10;

std::string requestFor(const Lab& lab, const Stage& stage, const RunOptions& options,
                       const fs::path& reportFile) {
    RunRequest request{reportFile,
                       {},
                       options.wrongCell,
                       options.profiles || options.wantsPage,
                       options.keepsGoing};
    for (size_t i = 0; i < lab.arguments.size(); ++i) {
        const Argument& argument = lab.arguments[i];
        request.arguments.push_back({argument.name, argument.type->bytes,
                                     stage.takes(i) && argument.isInput(),
                                     stage.takes(i) && argument.isResult()});
    }
    return jsonTextOf(request);
}

}  // namespace

Job Program::jobFor(const std::string& tool, size_t cases) const {
    const double seconds = harness_.lab.seconds * static_cast<double>(cases);
    const SizeLimits& limits = harness_.lab.sizeLimits;
    if (!harness_.gpu) {
        const std::string deviceMebibytes = std::to_string(limits.memoryBytes / 2 >> 20);
        // On one core, even an unchecked run gives the same result each time.
        return {{kProduct},
                {seconds, limits.memoryBytes, 32, false, limits.fileBytes},
                {{"PRIMER_EMULATOR_MEMORY_MB", deviceMebibytes},
                 {"PRIMER_EMULATOR_CORES", "1"},
                 // The cases are small, so a grid that is sized from the device must be small too.
                 {"PRIMER_EMULATOR_MULTIPROCESSORS", harness_.times ? "" : "2"}}};
    }

    Job job{{kProduct},
            {kGpuStartSeconds + seconds, 4 * kGiB, 256, true, limits.fileBytes},
            {{"CUDA_CACHE_DISABLE", "1"}}};
    job.gpu = &*harness_.gpu;
    if (!tool.empty()) {
        job.arguments = {harness_.gpu->sanitizer,
                         "--tool",
                         tool,
                         "--print-limit",
                         "1",
                         "--show-backtrace",
                         "no",
                         "--error-exitcode",
                         std::to_string(kSanitizerExitCode),
                         kProduct};
    }
    return job;
}

std::vector<Run> Program::run(const std::vector<const Problem*>& problems,
                              const RunOptions& options) const {
    constexpr size_t kTimeForProfile = 5;  // checking and profiling together are that much slower
    const bool profiles = options.profiles || options.wantsPage;
    Job job = jobFor(options.tool, problems.size() * (profiles ? kTimeForProfile : 1));
    job.budget.cpuSeconds += options.extraSeconds;
    job.budget.clockSeconds += 10 * options.extraSeconds;
    job.environment["PRIMER_SHUFFLE"] =
        options.shuffleSeed ? std::to_string(*options.shuffleSeed) : "";

    const Lab& lab = harness_.lab;
    WorkFolder::Files files(folder_);
    const auto newWritableFile = [&] { return job.writable.emplace_back(files.add()); };
    std::vector<std::string> outputs;
    for (const Problem* problem : problems) {
        const std::string input = files.add();
        folder_.write(input,
                      harness::Cipher(harness_.key, input).encrypt(encodeInputs(lab, *problem)));
        outputs.push_back(newWritableFile());
        job.arguments.insert(job.arguments.end(),
                             {std::to_string(problem->stage), input, outputs.back()});
    }
    const std::string reportFile = newWritableFile();
    std::string& request = job.environment[harness::kRequestVariable];
    if (harness_.times) request = reportFile;
    if (isChecked_)
        request = requestFor(lab, lab.stages[problems.front()->stage], options,
                             folder_.path() / reportFile);
    const std::string page = options.wantsPage ? newWritableFile() : "";
    job.environment["PRIMER_PROFILE_HTML"] = page;

    std::vector<Run> runs(problems.size(), {harness_.sandbox.run(job, folder_), {}});
    // With this label, a run whose answer has changed these two variables cannot be read.
    harness::Cipher cipher(harness_.key, request + job.environment["PRIMER_SHUFFLE"]);
    for (size_t i = 0; i < runs.size(); ++i) {
        const std::string bytes =
            cipher.decrypt(folder_.read(outputs[i], lab.sizeLimits.fileBytes));
        runs[i].outputs = decodeOutputs(lab, *problems[i], bytes, &runs[i].wideIntegers);
    }
    const std::string report = folder_.withShortNames(cipher.decrypt(folder_.read(reportFile)));
    for (Run& run : runs) {
        if (isChecked_) run.report = reportIn(report);
        if (harness_.times) run.timing = timingIn(report);
        if (options.wantsPage) run.page = folder_.withShortNames(folder_.read(page));
        // Results count only with the report that the harness writes after them.
        if (!request.empty() && !run.report.isFinal && run.timing.seconds <= 0) run.outputs.reset();
    }
    return runs;
}

Run Program::run(const Problem& problem, const RunOptions& options) const {
    Run first = run(std::vector{&problem}, options).front();
    // Idle threads cost a GPU almost nothing, but the emulator must run each of them.
    const double millions = std::floor(first.report.counts["threads"] / 1e6);
    if (first.ending.overrun != Ending::Overrun::Time || millions < 1) return first;
    RunOptions longer = options;
    longer.extraSeconds = std::min(2 * millions, 60.0);
    return run(std::vector{&problem}, longer).front();
}

Ending Program::tryDevice(const std::string& tool) const {
    return compilation_.succeeded() ? harness_.sandbox.run(jobFor(tool, 1), folder_) : compilation_;
}

}  // namespace primer::lab
