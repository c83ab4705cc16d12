#include <string>
#include <vector>

#include "app/ladder.hpp"
#include "app/program.hpp"
#include "app/random.hpp"
#include "primer/backend.hpp"
#include "primer/buffer.hpp"
#include "primer/timer.hpp"
#include "vector_add.hpp"

namespace {

using namespace primer::app;

// The device holds a, b and the sum; the host holds those and the reference.
constexpr Footprint kBytesPerElement{3 * sizeof(float), 4 * sizeof(float)};

struct Options {
    size_t size = 0;  // 0: as suits the device
    uint64_t threads = vector_add::kDefaultThreads;
    std::string variant;
    int device = 0;
};

struct Problem {
    std::vector<float> a;
    std::vector<float> b;
    std::vector<float> expected;
    unsigned threads;
};

void climbLadder(const Problem& problem, const std::string& chosen, const Device& device,
                 Report& report) {
    const primer::DeviceBuffer<float> a(problem.a);
    const primer::DeviceBuffer<float> b(problem.b);
    primer::DeviceBuffer<float> sum(a.size());
    Ladder ladder(report, device, {3 * static_cast<double>(sum.bytes())});
    for (const auto& variant : chooseVariants(vector_add::variants(), chosen)) {
        sum.poison();
        ladder.climb(
            variant.name,
            [&] { variant.launch(a.data(), b.data(), sum.data(), sum.size(), problem.threads); },
            [&] { return primer::compare(sum.download(), problem.expected); });
    }
    ladder.print();
}

void compareWithCpu(const Problem& problem, const std::string& chosen, Report& report) {
    const auto variant = chooseVariants(vector_add::variants(), chosen).back();
    std::vector<float> sum(problem.a.size());
    const vector_add::StepSeconds gpu =
        vector_add::addOnGpu(variant.launch, problem.threads, problem.a, problem.b, sum);
    const primer::Verdict verdict = primer::compare(sum, problem.expected);
    if (!verdict.passed) throw std::runtime_error("round trip: " + verdict.message);

    const primer::Timing cpu =
        primer::timeOnCpu([&] { vector_add::reference(problem.a, problem.b, sum); });
    reportRoundTrip(report, {gpu.copyIn, gpu.kernel, gpu.copyOut, cpu.seconds});
}

void run(const Options& options, Report& report) {
    const Device device = selectDevice(options.device, report);
    requireLaunchable({}, {options.threads});
    const size_t size =
        options.size > 0 ? options.size : defaultSize(device, 1 << 26, 1 << 20, kBytesPerElement);
    requireMemory(device, kBytesPerElement.times(size));
    report.set("size", size);

    Problem problem{randomFloats(size, 1), randomFloats(size, 2), std::vector<float>(size),
                    static_cast<unsigned>(options.threads)};
    report.print("Adding %zu floats, %u threads a block\n", size, problem.threads);
    vector_add::reference(problem.a, problem.b, problem.expected);

    climbLadder(problem, options.variant, device, report);
    if (!report.passed() || primer::kEmulated) return;
    compareWithCpu(problem, options.variant, report);
    report.print("Test PASSED\n");
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    Program program("vectorAdd", "Adds two arrays on the GPU in three ways, and times each.",
                    "vectorAdd --size 256Mi --threads 256");
    CLI::App& cli = program.cli();
    cli.add_option("--size", options.size, "Elements in each array, such as 1e6 or 64Mi")
        ->transform(wholeNumber());
    cli.add_option("--threads", options.threads, "Threads in a block")
        ->transform(wholeNumber())
        ->capture_default_str();
    addVariantOption(cli, options.variant, vector_add::variants());
    addCountsOption(program);
    program.addDeviceOption(options.device);
    return program.run(argc, argv, [&](Report& report) { run(options, report); });
}
