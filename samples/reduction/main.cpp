#include <string>
#include <vector>

#include "app/ladder.hpp"
#include "app/program.hpp"
#include "app/random.hpp"
#include "primer/buffer.hpp"
#include "reduction.hpp"

namespace {

using namespace primer::app;

constexpr Footprint kBytesPerElement{1.01 * sizeof(float), sizeof(float)};  // and workspace

struct Options {
    size_t size = 0;  // 0: as suits the device
    std::string variant;
    int device = 0;
};

void run(const Options& options, Report& report) {
    const Device device = selectDevice(options.device, report);
    const size_t size =
        options.size > 0 ? options.size : defaultSize(device, 1 << 27, 1 << 18, kBytesPerElement);
    requireMemory(device, kBytesPerElement.times(size));
    report.set("size", size);

    // All positive, so that nothing cancels and the tolerance is a small share of the sum.
    const std::vector<float> values = randomFractions(size, 1);
    const reduction::Expected expected = reduction::reference(values);
    report.print(
        "Summing %zu floats\nIn double, the sum is %.9g. A float sum may differ by %.3g.\n", size,
        expected.sum, expected.tolerance);
    const primer::DeviceBuffer<float> in(values);
    reduction::WorkspaceBuffer workspace(size);
    primer::DeviceBuffer<float> sum(1);

    Ladder ladder(report, device, {static_cast<double>(in.bytes())});
    for (const auto& variant : chooseVariants(reduction::variants(), options.variant)) {
        workspace.poisonSums();
        sum.poison();
        ladder.climb(
            variant.name,
            [&] { variant.launch(in.data(), size, workspace.get(), sum.data(), nullptr); },
            [&] {
                return primer::compare(sum.download(), std::vector{expected.sum},
                                       expected.tolerance);
            });
    }
    ladder.print();
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    Program program("reduction", "Sums an array in five ways, and times each.",
                    "reduction --size 256Mi");
    program.cli()
        .add_option("--size", options.size, "How many floats to sum")
        ->transform(wholeNumber());
    addVariantOption(program.cli(), options.variant, reduction::variants());
    addCountsOption(program);
    program.addDeviceOption(options.device);
    return program.run(argc, argv, [&](Report& report) { run(options, report); });
}
