#include "app/random.hpp"
#include "contests.hpp"
#include "primer/buffer.hpp"
#include "scalarMultiply/scalar_multiply.hpp"
#include "vectorAdd/vector_add.hpp"

namespace bench {
namespace {

using namespace primer::app;
using primer::DeviceBuffer;

constexpr size_t kElements = 1 << 28;
constexpr double kArrayBytes = kElements * sizeof(float);

}  // namespace

void benchVectorAdd(Scoreboard& board) {
    if (!board.hasRoom("vectorAdd", {3 * kArrayBytes, 3 * kArrayBytes})) return;
    std::vector<float> expected = randomFloats(kElements, 1);
    const std::vector<float> second = randomFloats(kElements, 2);
    const DeviceBuffer<float> a(expected);
    const DeviceBuffer<float> b(second);
    DeviceBuffer<float> sum(kElements);
    vector_add::reference(expected, second, expected);

    const auto check = [&] { return primer::compare(sum.download(), expected); };
    Contest contest{
        "vectorAdd",
        "2^28",
        {3 * kArrayBytes},
        {},
        {"cub::DeviceTransform", cubAdd(a.data(), b.data(), sum.data(), kElements), check},
        [&] { sum.poison(); }};
    for (const auto& variant : vector_add::variants()) {
        const auto launch = [&, variant] {
            variant.launch(a.data(), b.data(), sum.data(), kElements, vector_add::kDefaultThreads);
        };
        contest.rungs.push_back({variant.name, launch, check});
    }
    board.hold(contest);
}

void benchScalarMultiply(Scoreboard& board) {
    if (!board.hasRoom("scalarMultiply", {2 * kArrayBytes, 2 * kArrayBytes})) return;
    constexpr float kFactor = 1.02F;
    std::vector<float> values = randomFloats(kElements, 1);
    const DeviceBuffer<float> in(values);
    DeviceBuffer<float> out(kElements);
    const std::vector<float> expected = scalar_multiply::reference(std::move(values), kFactor);

    const auto check = [&] { return primer::compare(out.download(), expected); };
    Contest contest{
        "scalarMultiply",
        "2^28",
        {2 * kArrayBytes},
        {},
        {"cub::DeviceTransform", cubScale(in.data(), kFactor, out.data(), kElements), check},
        [&] { out.poison(); }};
    for (const auto& variant : scalar_multiply::variants()) {
        const auto launch = [&, variant] {
            variant.launch(in.data(), kFactor, out.data(), kElements);
        };
        contest.rungs.push_back({variant.name, launch, check});
    }
    board.hold(contest);
}

}  // namespace bench
