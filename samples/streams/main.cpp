#include <string>
#include <vector>

#include "app/files.hpp"
#include "app/ladder.hpp"
#include "app/program.hpp"
#include "graph.hpp"
#include "primer/backend.hpp"
#include "problem.hpp"
#include "timeline_svg.hpp"

namespace {

using namespace primer::app;
using streams::HostMemory;

constexpr Footprint kBytesPerElement{sizeof(uint32_t), 3 * sizeof(uint32_t)};

struct RoundTripVariant {
    const char* name;
    void (*run)(const streams::Job&);
    HostMemory memory;
};

const std::vector<RoundTripVariant> kRoundTrips{
    {"pageable", streams::runInSeries, HostMemory::Pageable},
    {"pinned", streams::runInSeries, HostMemory::Pinned},
    {"overlapped", streams::runOverlapped, HostMemory::Pinned}};

struct Options {
    size_t size = 0;  // 0: as suits the device
    std::string variant;
    std::string plot;
    int device = 0;

    bool wants(const std::string& name) const { return variant.empty() || variant == name; }
};

void compareRoundTrips(const Options& options, const Device& device, Report& report) {
    // With fewer values, the calls for each piece would take longer than its copies.
    const size_t onEmulator = report.wantsCounts() ? 1 << 22 : 1 << 13;
    const size_t size = options.size > 0
                            ? options.size
                            : defaultSize(device, 1 << 26, onEmulator, kBytesPerElement);
    requireMemory(device, kBytesPerElement.times(size));
    const double bytes = sizeof(uint32_t) * static_cast<double>(size);
    report.set("size", size);
    report.print("A round trip: %s to the device, a kernel, and %s back\n",
                 bytesText(bytes).c_str(), bytesText(bytes).c_str());

    Ladder ladder(report, device, {2 * bytes, 0, /*hasPeak=*/false});
    std::vector<streams::Trace> traces;
    for (const RoundTripVariant& variant : chooseVariants(kRoundTrips, options.variant)) {
        streams::Problem problem(size, variant.memory);
        const streams::Job job = problem.job();
        const auto run = [&] { variant.run(job); };
        ladder.climb(variant.name, run, [&] { return problem.check(); });
        if (!options.plot.empty()) traces.push_back({variant.name, job.timeline->measure(run)});
    }
    ladder.print();
    if (!traces.empty() && report.passed())
        writeFile(options.plot, streams::renderTimelines(
                                    bytesText(bytes) + " each way on " + device.name, traces));
}

void compareLaunches(const Options& options, const Device& device, Report& report) {
    constexpr size_t kSize = 256;
    report.print("%d kernels in a row, each on %zu values\n", streams::kLaunches, kSize);
    const std::vector<uint32_t> values = randomWords(kSize, 1);
    const primer::DeviceBuffer<uint32_t> in(values);
    primer::DeviceBuffer<uint32_t> out(kSize);
    const streams::Streams owner;
    cudaStream_t stream = owner.all[0];
    const auto launchAll = [&] { streams::launchManySteps(in.data(), out.data(), kSize, stream); };
    const auto check = [&] {
        return primer::compare(out.download(), streams::reference(values, streams::kLaunches));
    };

    Ladder ladder(report, device, {0, 0, /*hasPeak=*/false});
    if (options.wants("launches")) {
        out.poison();
        ladder.climb("launches", launchAll, check);
    }
    if (options.wants("graph")) {
        const std::function<void()> replay = streams::recordGraph(stream, launchAll);
        out.poison();
        ladder.climb("graph", replay, check);
    }
    ladder.print();
}

void run(const Options& options, Report& report) {
    const bool isAboutLaunches = options.variant == "launches" || options.variant == "graph";
    if (!options.plot.empty()) {
        if (isAboutLaunches)
            throw UsageError("--plot draws round trips, and " + options.variant + " is not one");
        requireSafeOutput(options.plot, plotKind());
        if (primer::kEmulated)
            throw std::runtime_error("--plot needs a GPU: the emulator times nothing");
    }
    const Device device = selectDevice(options.device, report);
    if (!isAboutLaunches) compareRoundTrips(options, device, report);
    if (isAboutLaunches || options.variant.empty()) compareLaunches(options, device, report);
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    Program program("streams",
                    "Overlaps copies with a kernel, and replaces many launches with a graph.",
                    "streams --size 64Mi --plot timeline.svg");
    CLI::App& cli = program.cli();
    cli.add_option("--size", options.size, "How many 32-bit values make the round trip")
        ->transform(wholeNumber());
    std::vector<std::string> names = namesOf(kRoundTrips);
    names.insert(names.end(), {"launches", "graph"});
    cli.add_option("--variant", options.variant, "Run this variant alone")
        ->check(CLI::IsMember(names));
    cli.add_option("--plot", options.plot, "Draw the round trips' timelines in this SVG file")
        ->check(refuseEmptyName);
    addCountsOption(program);
    program.addDeviceOption(options.device);
    return program.run(argc, argv, [&](Report& report) { run(options, report); });
}
