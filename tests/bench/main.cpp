#include <string>
#include <vector>

#include "app/files.hpp"
#include "app/program.hpp"
#include "contests.hpp"
#include "primer/variant.hpp"

int main(int argc, char** argv) {
    using namespace primer::app;
    const std::vector<primer::Variant<void(bench::Scoreboard&)>> groups{
        {"vectorAdd", bench::benchVectorAdd},
        {"scalarMultiply", bench::benchScalarMultiply},
        {"bandwidthTest", bench::benchCopies},
        {"transpose", bench::benchTranspose},
        {"reduction", bench::benchReduction},
        {"histogram", bench::benchHistogram},
        {"matrixMul", bench::benchMatrixMul},
        {"imageFilter", bench::benchImageFilter},
        {"scan", bench::benchScan},
        {"streams", bench::benchStreams},
        {"softmax", bench::benchSoftmax},
        {"tensorMatmul", bench::benchTensorMatmul}};

    int device = 0;
    std::string only;
    std::string plot;
    Program program("bench", "Times each sample's last variant beside NVIDIA's own library.",
                    "bench --variant vectorAdd");
    addVariantOption(program.cli(), only, groups)->description("Run this sample's rows alone");
    program.cli()
        .add_option("--plot", plot, "Time every variant too, and draw a roofline in this SVG file")
        ->check(refuseEmptyName);
    program.addDeviceOption(device);
    return program.run(argc, argv, [&](Report& report) {
        if (!plot.empty()) requireWritable(plot);
        bench::Scoreboard board(report, selectDevice(device, report), !plot.empty());
        for (const auto& group : chooseVariants(groups, only)) group.launch(board);
        board.print();
        if (!plot.empty()) writeFile(plot, renderSvg(board.roofline()));
    });
}
