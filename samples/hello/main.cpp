#include <string>
#include <vector>

#include "app/device.hpp"
#include "app/program.hpp"
#include "hello.hpp"

namespace {

using namespace primer::app;

constexpr size_t kMaxLines = 1 << 20;

struct Options {
    std::string blocks = "2";
    std::string threads = "4";
    size_t only = hello::kEveryThread;
    int device = 0;
};

Shape parseShape(const std::string& flag, const std::string& text) {
    std::vector<uint64_t> sides = parseDimensions(flag, text, 3);
    sides.resize(3, 1);
    return {sides[0], sides[1], sides[2]};
}

dim3 toDim3(Shape shape) {
    return {static_cast<unsigned>(shape.x), static_cast<unsigned>(shape.y),
            static_cast<unsigned>(shape.z)};
}

void requireSensibleOutput(double totalThreads, size_t only) {
    if (only == hello::kEveryThread && totalThreads > kMaxLines) {
        throw UsageError(
            format("%.0f threads would print, and the limit is %zu lines: launch "
                   "fewer, or add --only-thread",
                   totalThreads, kMaxLines));
    }
    if (only != hello::kEveryThread && static_cast<double>(only) >= totalThreads) {
        throw UsageError(format("--only-thread: there is no thread %zu; the last is %.0f", only,
                                totalThreads - 1));
    }
}

Json toJson(const std::vector<hello::Place>& places) {
    Json list = Json::array();
    for (const hello::Place& place : places) {
        list.push_back({{"block", place.block},
                        {"thread", place.thread},
                        {"warp", place.warp},
                        {"global", place.global}});
    }
    return list;
}

void run(const Options& options, Report& report) {
    const Shape gridShape = parseShape("--blocks", options.blocks);
    const Shape blockShape = parseShape("--threads", options.threads);
    const Device device = selectDevice(options.device, report);
    requireLaunchable(gridShape, blockShape);

    const dim3 blocks = toDim3(gridShape);
    const dim3 threads = toDim3(blockShape);
    const double total =
        static_cast<double>(hello::volume(blocks)) * static_cast<double>(hello::volume(threads));
    requireSensibleOutput(total, options.only);
    requireMemory(device, {total * sizeof(unsigned), total * sizeof(unsigned)});

    report.print("Blocks: %zu. Threads in each: %zu.\n\n", hello::volume(blocks),
                 hello::volume(threads));
    std::vector<hello::Place> places;
    const std::vector<unsigned> runs =
        report.wantsJson() ? hello::recordPlaces(blocks, threads, options.only, places)
                           : hello::printPlaces(blocks, threads, options.only);
    report.addResult("hello", hello::checkEachRanOnce(runs),
                     {{"threads_run", runs.size()}, {"threads", toJson(places)}});
    if (report.passed()) report.print("\nEach of the %zu threads ran exactly once.\n", runs.size());
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    Program program("hello", "Every GPU thread says where it is, up to 1048576 lines.",
                    "hello --blocks 2 --threads 8x8");
    CLI::App& cli = program.cli();
    cli.add_option("--blocks", options.blocks, "Blocks in the grid: 2, 2x2 or 2x2x2 (default 2)");
    cli.add_option("--threads", options.threads, "Threads in a block: 4, 8x8 or 4x4x2 (default 4)");
    cli.add_option("--only-thread", options.only, "Only the thread with this global index prints")
        ->transform(wholeNumber(0));
    program.addDeviceOption(options.device);
    return program.run(argc, argv, [&](Report& report) { run(options, report); });
}
