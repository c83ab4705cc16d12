#include "app/random.hpp"
#include "contests.hpp"
#include "histogram/histogram.hpp"
#include "matrixMul/problem.hpp"
#include "primer/buffer.hpp"
#include "reduction/reduction.hpp"
#include "transpose/transpose.hpp"

namespace bench {

using namespace primer::app;
using primer::DeviceBuffer;

void benchTranspose(Scoreboard& board) {
    for (const Scale& scale : squares("transpose", 16384)) {
        const size_t side = scale.count;
        const auto elements = static_cast<double>(side * side);
        if (!board.hasRoom(scale.name, {8 * elements, 12 * elements})) continue;
        const std::vector<float> matrix = randomFloats(side * side, 1);
        const std::vector<float> expected = transpose::reference(matrix, side, side);
        const DeviceBuffer<float> in(matrix);
        DeviceBuffer<float> out(in.size());

        const auto check = [&] { return primer::compare(out.download(), expected); };
        board.hold(
            {scale.name,
             scale.text,
             {8 * elements},
             rungsOf(transpose::variants(), check, in.data(), out.data(), side, side),
             {"cublasSgeam", cublasTranspose(in.data(), out.data(), static_cast<int>(side)), check},
             [&] { out.poison(); },
             scale.plotted(1.0 / 8)});
    }
}

void benchReduction(Scoreboard& board) {
    for (const Scale& scale : lengths("reduction", 28)) {
        const size_t size = scale.count;
        const double bytes = 4 * static_cast<double>(size);
        if (!board.hasRoom(scale.name, {1.01 * bytes, bytes})) continue;
        const std::vector<float> values = randomFractions(size, 1);
        const reduction::Expected expected = reduction::reference(values);
        const DeviceBuffer<float> in(values);
        DeviceBuffer<float> scratch(reduction::scratchSize(size));
        DeviceBuffer<float> sum(1);

        const auto check = [&] {
            return primer::compare(sum.download(), std::vector{expected.sum}, expected.tolerance);
        };
        board.hold(
            {scale.name,
             scale.text,
             {bytes},
             rungsOf(reduction::variants(), check, in.data(), size, scratch.data(), sum.data()),
             {"cub::DeviceReduce", cubSum(in.data(), size, sum.data()), check},
             [&] { sum.poison(); },
             scale.plotted(1.0 / 4)});
    }
}

void benchHistogram(Scoreboard& board) {
    std::vector<Scale> scales = lengths("histogram", 30);
    scales.insert(scales.begin() + 1,
                  {"histogram-constant", scales[0].text, scales[0].count, false});
    for (const Scale& scale : scales) {
        const size_t size = scale.count;
        if (!board.hasRoom(scale.name, Footprint{1, 1}.times(size))) continue;
        const std::vector<uint8_t> bytes = scale.name == "histogram-constant"
                                               ? std::vector<uint8_t>(size, 7)
                                               : randomBytes(size, 1);
        const std::vector<histogram::Count> expected = histogram::reference(bytes.data(), size);
        const DeviceBuffer<uint8_t> in(bytes);
        DeviceBuffer<histogram::Count> counts(histogram::kBins);
        DeviceBuffer<unsigned> peerCounts(histogram::kBins);  // CUB is fastest with 32 bits

        const auto check = [&] { return primer::compare(counts.download(), expected); };
        const auto checkPeer = [&] { return primer::compare(peerCounts.download(), expected); };
        board.hold(
            {scale.name,
             scale.text,
             {static_cast<double>(size)},
             rungsOf(histogram::variants(), check, in.data(), size, counts.data()),
             {"cub::DeviceHistogram", cubHistogram(in.data(), size, peerCounts.data()), checkPeer},
             [&] {
                 counts.poison();
                 peerCounts.poison();
             },
             scale.plotted(1)});
    }
}

void benchMatrixMul(Scoreboard& board) {
    for (const Scale& scale : squares("matrixMul", 4096)) {
        const auto side = static_cast<double>(scale.count);
        const double bytes = matrix_mul::Problem::bytesFor(side, side, side);
        if (!board.hasRoom(scale.name, {bytes, bytes})) continue;
        matrix_mul::Problem problem(scale.count, scale.count, scale.count);
        const auto peerFor = [](const matrix_mul::Product& p) {
            return cublasMultiply(p.a, p.b, p.c, static_cast<int>(p.rows));
        };
        const auto checkPeer = [&] {
            return problem.check([&](const matrix_mul::Product& p) { peerFor(p)(); });
        };

        const Work work{12 * side * side, 2 * side * side * side};
        Contest contest{scale.name,
                        format("%zu^3", scale.count),
                        work,
                        {},
                        {"cublasSgemm", peerFor(problem.floats()), checkPeer},
                        [&] { problem.poison(); },
                        scale.plotted(work.flops / work.bytes)};
        for (const auto& variant : matrix_mul::variants()) {
            contest.rungs.push_back({variant.name,
                                     [&, variant] { variant.launch(problem.floats()); },
                                     [&, variant] { return problem.check(variant.launch); }});
        }
        board.hold(contest);
    }
}

}  // namespace bench
