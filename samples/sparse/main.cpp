#include <string>
#include <vector>

#include "app/ladder.hpp"
#include "app/program.hpp"
#include "generate.hpp"

namespace {

using namespace primer::app;

// A nonzero takes 8 bytes in CSR and 8 in ELL. The host needs as much while it builds them.
constexpr Footprint kBytesPerRow{16 * sparse::kMostPerRow + 12, 16 * sparse::kMostPerRow + 24};

struct Options {
    size_t rows = 0;  // 0: as suits the device
    std::string kind = "power-law";
    std::string variant;
    int device = 0;
};

void run(const Options& options, Report& report) {
    const Device device = selectDevice(options.device, report);
    const size_t rows =
        options.rows > 0 ? options.rows : defaultSize(device, 1 << 22, 1 << 12, kBytesPerRow);
    requireMemory(device, kBytesPerRow.times(rows));

    const sparse::HostMatrix a = sparse::generate(options.kind, static_cast<int>(rows));
    report.set("size", rows);
    report.set("matrix", options.kind);
    report.set("nonzeros", a.nonzeros());
    report.set("longest_row", a.longestRow());
    report.print("A %s matrix with %zu rows and %d nonzeros. Its longest row has %d.\n",
                 options.kind.c_str(), rows, a.nonzeros(), a.longestRow());

    const std::vector<float> factors = sparse::randomFactors(rows, 4);
    const std::vector<double> expected = sparse::reference(a, factors);
    const sparse::DeviceMatrix matrix(a, /*withEll=*/a.suitsEll());
    const primer::DeviceBuffer<float> x(factors);
    primer::DeviceBuffer<float> y(rows);

    Ladder ladder(report, device, {a.bytesToMove()});
    for (const auto& variant : chooseVariants(sparse::variants(), options.variant)) {
        if (variant.launch == sparse::launchEll && !a.suitsEll()) {
            ladder.skip(variant.name,
                        format("it would store %.0f slots for each nonzero. Try --matrix uniform",
                               a.ellSlots() / a.nonzeros()));
            continue;
        }
        y.poison();
        ladder.climb(
            variant.name, [&] { variant.launch(matrix.get(), x.data(), y.data()); },
            [&] { return primer::compare(y.download(), expected); });
    }
    ladder.print();
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    Program program("sparse",
                    "Multiplies a sparse matrix by a vector in four ways, and times each.",
                    "sparse --size 1Mi --matrix banded");
    CLI::App& cli = program.cli();
    cli.add_option("--size", options.rows, "How many rows, and columns, the matrix has")
        ->transform(wholeNumber(1, sparse::kMaxRows));
    cli.add_option("--matrix", options.kind, "Where its nonzeros are")
        ->check(CLI::IsMember(sparse::kKinds))
        ->capture_default_str();
    addVariantOption(cli, options.variant, sparse::variants());
    addCountsOption(program);
    program.addDeviceOption(options.device);
    return program.run(argc, argv, [&](Report& report) { run(options, report); });
}
