#include <cstdio>
#include <numeric>
#include <string>
#include <vector>

#include "app/ladder.hpp"
#include "app/program.hpp"
#include "app/random.hpp"
#include "primer/buffer.hpp"
#include "sort.hpp"

namespace {

using namespace primer::app;

struct Options {
    size_t size = 0;  // 0: as suits the device
    bool withValues = false;
    std::string variant;
    int device = 0;
};

void run(const Options& options, Report& report) {
    const Device device = selectDevice(options.device, report);
    // The device holds the input, the output and the workspace. The host holds the reference too.
    const Footprint bytesPerKey{options.withValues ? 24.5 : 12.5, 24};
    const size_t size =
        options.size > 0 ? options.size : defaultSize(device, 1 << 24, 1 << 14, bytesPerKey);
    requireMemory(device, bytesPerKey.times(size));
    report.set("size", size);
    report.set("values", options.withValues);
    report.print("Sorting %zu random 32-bit keys%s\n", size,
                 options.withValues ? ", each with a 32-bit value" : "");

    const std::vector<uint32_t> keys = randomWords(size, 1);
    const sort::Sorted expected = sort::reference(keys);
    std::vector<uint32_t> positions(options.withValues ? size : 0);
    std::iota(positions.begin(), positions.end(), 0U);

    const primer::DeviceBuffer<uint32_t> in(keys);
    const primer::DeviceBuffer<uint32_t> values(positions);
    primer::DeviceBuffer<uint32_t> sortedKeys(size);
    primer::DeviceBuffer<uint32_t> sortedValues(values.size());
    primer::DeviceBuffer<uint32_t> workspace(sort::workspaceSize(size, options.withValues));
    const sort::Arrays arrays{in.data(), options.withValues ? values.data() : nullptr,
                              sortedKeys.data(), options.withValues ? sortedValues.data() : nullptr,
                              static_cast<unsigned>(size)};

    const auto check = [&] {
        const primer::Verdict verdict = primer::compare(sortedKeys.download(), expected.keys);
        return verdict.passed && options.withValues
                   ? primer::compare(sortedValues.download(), expected.positions)
                   : verdict;
    };
    Ladder ladder(report, device, {2 * static_cast<double>(in.bytes() + values.bytes())});
    for (const auto& variant : chooseVariants(sort::variants(), options.variant)) {
        sortedKeys.poison();
        sortedValues.poison();
        workspace.poison();
        ladder.climb(variant.name, [&] { variant.launch(arrays, workspace.data()); }, check);
    }
    ladder.print();
}

}  // namespace

int main(int argc, char** argv) {
    // A script that meant the system's sort must not take this program's output for its result.
    if (argc > 0 && std::string(argv[0]) == "sort") {
        std::fputs(
            "sort: this is CUDA Primer's sample, and it hides the system's sort. Move its "
            "folder to the end of PATH, and run the sample by its path.\n",
            stderr);
        return kExitUsage;
    }
    Options options;
    Program program("sort", "Sorts an array in five ways, and times each.",
                    "sort --size 64Mi --values (run it by its path, such as build/gpu/bin/sort)");
    program.cli()
        .add_option("--size", options.size, "How many keys to sort")
        ->transform(wholeNumber(1, sort::kMaxSize));
    program.cli().add_flag("--values", options.withValues, "Move a value with each key");
    addVariantOption(program.cli(), options.variant, sort::variants());
    addCountsOption(program);
    program.addDeviceOption(options.device);
    return program.run(argc, argv, [&](Report& report) { run(options, report); });
}
