#include <cmath>
#include <cstdlib>
#include <string>
#include <vector>

#include "app/ladder.hpp"
#include "app/program.hpp"
#include "app/random.hpp"
#include "primer/buffer.hpp"
#include "scalar_multiply.hpp"

namespace {

using namespace primer::app;

constexpr int kMaxSteps = 10000;
constexpr size_t kSizeForCounts = 1 << 20;  // one value has no variants to compare

struct Options {
    std::string value = "1";
    std::string factor = "1.02";
    int steps = 10;
    size_t size = 0;  // 0: one value, not an array
    std::string variant;
    int device = 0;
};

// Straight to float, as a compiler reads 1.02f. Going through a wider type rounds twice.
float parseFloat(const std::string& flag, const std::string& text) {
    char* end = nullptr;
    const float value = std::strtof(text.c_str(), &end);
    const bool isNumber = end != text.c_str() && (*end == '\0' || std::string(end) == "f");
    const bool underflowed = value == 0 && std::strtold(text.c_str(), nullptr) != 0;
    if (!isNumber || !std::isfinite(value) || underflowed) {
        throw UsageError(flag + ": '" + text + "' is not a number that a float can hold");
    }
    return value;
}

// A float is a sum of powers of two no smaller than 2^-149, so its decimal digits end.
std::string fullDigits(float value) {
    std::string digits = format("%.149f", value);
    digits.erase(digits.find_last_not_of('0') + 1);
    if (digits.back() == '.') digits.pop_back();
    return digits;
}

void multiplyOneValue(float start, float factor, int steps, Report& report) {
    std::vector<float> gpu{start};
    std::vector<float> cpu{start};
    Json values = Json::array();
    report.print("Multiplying %s by %s\n\n  step   %-28s GPU\n", fullDigits(start).c_str(),
                 fullDigits(factor).c_str(), "CPU");
    for (int step = 1; step <= steps; ++step) {
        gpu.push_back(scalar_multiply::multiplyOnGpu(gpu.back(), factor));
        cpu.push_back(cpu.back() * factor);
        report.print("  %4d   %-28s %s\n", step, fullDigits(cpu.back()).c_str(),
                     fullDigits(gpu.back()).c_str());
        values.push_back({{"step", step}, {"gpu", gpu.back()}, {"cpu", cpu.back()}});
    }
    report.addResult("round-trip", primer::compare(gpu, cpu), {{"steps", values}});
    if (report.passed()) report.print("\nGPU and CPU match bit for bit.\n");
}

void scaleArray(const Options& options, float factor, const Device& device, Report& report) {
    const size_t size = options.size > 0 ? options.size : kSizeForCounts;
    const double bytes = static_cast<double>(size) * sizeof(float);
    requireMemory(device, {2 * bytes, 2 * bytes});
    report.set("size", size);
    report.print("Scaling %zu floats (%s)\n", size, bytesText(bytes).c_str());

    std::vector<float> values = randomFloats(size, 1);
    const primer::DeviceBuffer<float> in(values);
    primer::DeviceBuffer<float> out(size);
    const std::vector<float> expected = scalar_multiply::reference(std::move(values), factor);

    Ladder ladder(report, device, {2 * bytes});
    for (const auto& variant : chooseVariants(scalar_multiply::variants(), options.variant)) {
        out.poison();
        ladder.climb(
            variant.name, [&] { variant.launch(in.data(), factor, out.data(), size); },
            [&] { return primer::compare(out.download(), expected); });
    }
    ladder.print();
}

void run(const Options& options, Report& report) {
    const float start = parseFloat("--value", options.value);
    const float factor = parseFloat("--factor", options.factor);
    const Device device = selectDevice(options.device, report);
    if (options.size == 0 && !report.wantsCounts()) {
        multiplyOneValue(start, factor, options.steps, report);
    } else {
        scaleArray(options, factor, device, report);
    }
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    Program program("scalarMultiply", "Multiplies a number on the GPU, and compares with the CPU.",
                    "scalarMultiply --value 3 --factor 0.5 --steps 4");
    CLI::App& cli = program.cli();
    auto* value = cli.add_option("--value", options.value, "The number to start from (default 1)");
    cli.add_option("--factor", options.factor, "What to multiply by (default 1.02)");
    auto* steps = cli.add_option("--steps", options.steps, "Round trips, up to 10000 (default 10)")
                      ->transform(wholeNumber(1, kMaxSteps));
    auto* size = cli.add_option("--size", options.size, "Scale this many random floats instead")
                     ->transform(wholeNumber())
                     ->excludes(value, steps);
    addVariantOption(cli, options.variant, scalar_multiply::variants())->needs(size);
    addCountsOption(program)->excludes(value, steps);
    program.addDeviceOption(options.device);
    return program.run(argc, argv, [&](Report& report) { run(options, report); });
}
