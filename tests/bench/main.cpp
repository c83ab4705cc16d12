#include <string>
#include <vector>

#include "app/program.hpp"
#include "contests.hpp"
#include "primer/variant.hpp"

int main(int argc, char** argv) {
    using namespace primer::app;
    const std::vector<primer::Variant<void(bench::Scoreboard&)>> groups{
        {"vectorAdd", bench::benchVectorAdd},
        {"scalarMultiply", bench::benchScalarMultiply},
        {"bandwidthTest", bench::benchCopies}};

    int device = 0;
    std::string only;
    Program program("bench", "Times each sample's top rung beside NVIDIA's own library.",
                    "bench --variant vectorAdd");
    addVariantOption(program.cli(), only, groups)->description("Run this sample's rows alone");
    program.addDeviceOption(device);
    return program.run(argc, argv, [&](Report& report) {
        bench::Scoreboard board(report, selectDevice(device, report));
        for (const auto& group : chooseVariants(groups, only)) group.launch(board);
        board.print();
    });
}
