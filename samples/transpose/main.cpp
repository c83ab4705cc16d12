#include <string>
#include <vector>

#include "app/ladder.hpp"
#include "app/program.hpp"
#include "app/random.hpp"
#include "primer/buffer.hpp"
#include "transpose.hpp"

namespace {

using namespace primer::app;

constexpr Footprint kBytesPerElement{2 * sizeof(float), 3 * sizeof(float)};

struct Options {
    std::vector<uint64_t> sides;
    std::string variant;
    int device = 0;
};

void run(const Options& options, Report& report) {
    std::vector<uint64_t> sides = options.sides;
    const Device device = selectDevice(options.device, report);
    if (sides.empty()) sides.assign(2, defaultSide(device, 8192, 512, kBytesPerElement));
    const size_t rows = sides[0];
    const size_t columns = sides[1];
    requireMemory(device, kBytesPerElement.times(rows).times(columns));
    report.set("size", sides);
    report.print("Transposing %zu x %zu floats\n", rows, columns);

    const std::vector<float> matrix = randomFloats(rows * columns, 1);
    const std::vector<float> expected = transpose::reference(matrix, rows, columns);
    const primer::DeviceBuffer<float> in(matrix);
    primer::DeviceBuffer<float> out(in.size());

    Ladder ladder(report, device, {2 * static_cast<double>(in.bytes())});
    const auto climb = [&](const primer::Variant<transpose::Launch>& variant,
                           const std::vector<float>& right) {
        out.poison();
        ladder.climb(
            variant.name, [&] { variant.launch(in.data(), out.data(), rows, columns); },
            [&] { return primer::compare(out.download(), right); });
    };
    for (const auto& variant : chooseVariants(transpose::variants(), options.variant))
        climb(variant, expected);
    if (options.variant.empty()) climb({"(plain copy)", transpose::plainCopy}, matrix);
    ladder.print();
}

}  // namespace

int main(int argc, char** argv) {
    Options options;
    Program program("transpose", "Transposes a matrix in four ways, beside a plain copy.",
                    "transpose --size 1000x4097");
    addSidesOption(program.cli(), options.sides, 2, "The side of a square, or ROWSxCOLUMNS");
    addVariantOption(program.cli(), options.variant, transpose::variants());
    addCountsOption(program);
    program.addDeviceOption(options.device);
    return program.run(argc, argv, [&](Report& report) { run(options, report); });
}
