#include <string>
#include <vector>

#include "app/files.hpp"
#include "app/output.hpp"
#include "app/program.hpp"
#include "contests.hpp"
#include "primer/variant.hpp"
#include "survey.hpp"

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
        {"sort", bench::benchSort},
        {"sparse", bench::benchSparse},
        {"streams", bench::benchStreams},
        {"softmax", bench::benchSoftmax},
        {"tensorMatmul", bench::benchTensorMatmul}};

    const std::vector<primer::Variant<void(bench::Survey&)>> surveys{
        {"reduction", bench::surveyReduction},
        {"scan", bench::surveyScan},
        {"matrixMul", bench::surveyMatrixMul},
        {"tensorMatmul", bench::surveyTensorMatmul}};

    int device = 0;
    uint64_t seed = 0;
    std::string only;
    std::string plot;
    Program program("bench", "Times each sample's last variant beside NVIDIA's own library.",
                    "bench --shapes 1 --variant matrixMul");
    addVariantOption(program.cli(), only, groups)->description("Run this sample's rows alone");
    CLI::Option* plotOption =
        program.cli()
            .add_option("--plot", plot,
                        "Time every variant too, and draw a roofline in this SVG file")
            ->check(refuseEmptyName);
    const CLI::Option* shapesOption =
        program.cli()
            .add_option("--shapes", seed, "Draw about 20 shapes for each sample from this seed")
            ->transform(wholeNumber(0))
            ->type_name("SEED")
            ->excludes(plotOption);
    program.addDeviceOption(device);
    return program.run(argc, argv, [&](Report& report) {
        if (shapesOption->count() > 0) {
            const auto chosen = chooseVariants(surveys, only);
            if (!only.empty() && chosen.front().name != only)
                throw UsageError("--shapes covers only " + join(namesOf(surveys), ", "));
            bench::Survey survey(report, selectDevice(device, report), seed);
            for (const auto& sample : chosen) sample.launch(survey);
            return survey.finish();
        }
        if (!plot.empty()) requireSafeOutput(plot, plotKind());
        bench::Scoreboard board(report, selectDevice(device, report), !plot.empty());
        for (const auto& group : chooseVariants(groups, only)) group.launch(board);
        board.print();
        if (!plot.empty()) writeFile(plot, renderSvg(board.roofline()));
    });
}
