#include <filesystem>
#include <string>
#include <vector>

#include "app/files.hpp"
#include "app/ladder.hpp"
#include "app/program.hpp"
#include "app/random.hpp"
#include "chart.hpp"
#include "histogram.hpp"
#include "primer/buffer.hpp"

namespace {

using namespace primer::app;

constexpr Footprint kBytesPerByte{1, 1};
constexpr uint64_t kMaxStreamBytes = 1 << 30;  // for a pipe, whose length is not known beforehand
constexpr int kRandom = -1;

struct Options {
    std::string file;
    size_t size = 0;  // 0: as suits the device
    int fill = kRandom;
    std::string variant;
    int device = 0;
};

std::vector<histogram::Count> count(const uint8_t* bytes, size_t size, const Options& options,
                                    const Device& device, Report& report) {
    report.set("size", size);
    report.print("Counting %zu bytes\n", size);
    std::vector<histogram::Count> expected = histogram::reference(bytes, size);
    primer::DeviceBuffer<uint8_t> in(size);
    PRIMER_CHECK(cudaMemcpy(in.data(), bytes, size, cudaMemcpyHostToDevice));
    primer::DeviceBuffer<histogram::Count> counts(histogram::kBins);

    Ladder ladder(report, device, {static_cast<double>(size)});
    for (const auto& variant : chooseVariants(histogram::variants(), options.variant)) {
        counts.poison();
        ladder.climb(
            variant.name, [&] { variant.launch(in.data(), size, counts.data()); },
            [&] { return primer::compare(counts.download(), expected); });
    }
    ladder.print();
    return counts.download();
}

void countFile(const Options& options, Report& report) {
    std::error_code notRegular;
    const uint64_t size = std::filesystem::file_size(options.file, notRegular);
    // A missing or endless file is refused before the GPU is needed.
    std::string bytes = notRegular || size == 0 ? readFile(options.file, kMaxStreamBytes) : "";
    const Device device = selectDevice(options.device, report);
    requireMemory(device, kBytesPerByte.times(notRegular ? bytes.size() : size));
    if (!notRegular && size > 0) bytes = readFile(options.file, size);

    const auto counts = count(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), options,
                              device, report);
    if (!report.passed()) return;
    report.set("counts", counts);
    report.print("%s\n", histogram::chartOf(counts).c_str());
}

void countGenerated(const Options& options, Report& report) {
    const Device device = selectDevice(options.device, report);
    // With fewer bytes, adding up the blocks' bins would hide what the last variants gain.
    const size_t onEmulator = report.wantsCounts() ? 1 << 24 : 1 << 20;
    const size_t size =
        options.size > 0 ? options.size : defaultSize(device, 1 << 28, onEmulator, kBytesPerByte);
    requireMemory(device, kBytesPerByte.times(size));
    const std::vector<uint8_t> bytes =
        options.fill == kRandom ? randomBytes(size, 1) : std::vector<uint8_t>(size, options.fill);
    count(bytes.data(), size, options, device, report);
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    Program program("histogram", "Counts how often each byte value occurs, in four ways.",
                    "histogram README.md");
    CLI::App& cli = program.cli();
    auto* file =
        cli.add_option("file", options.file, "Count this file's bytes, and draw the result");
    cli.add_option("--size", options.size, "With no file: how many bytes to make up")
        ->transform(wholeNumber())
        ->excludes(file);
    cli.add_option("--fill", options.fill, "Make them all this value, not random")
        ->transform(wholeNumber(0, 255))
        ->excludes(file);
    addVariantOption(cli, options.variant, histogram::variants());
    addCountsOption(program);
    program.addDeviceOption(options.device);
    return program.run(
        argc, argv, [&](Report& report) { (*file ? countFile : countGenerated)(options, report); });
}
