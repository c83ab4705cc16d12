#include <map>
#include <numeric>
#include <optional>
#include <set>

#include "app/random.hpp"
#include "gpt2/device_model.hpp"
#include "gpt2/generator.hpp"
#include "gpt2/graph.hpp"
#include "support/gpu_test.hpp"

namespace primer::test {
namespace {

using Gpt2Gpu = GpuTest;
using Gpt2LargeGpu = GpuTest;

std::vector<int> gpt2Prompt(const gpt2::Config& config, int length) {
    return app::randomValues<int>(length, length,
                                  [&](uint32_t bits) { return bits % config.vocabulary; });
}

// Each variant adds `count` tokens to a prompt of each length. Its last logits are then checked,
// which need all that the prompt and the earlier steps left in the cache.
void expectGpt2Matches(const gpt2::Config& config, const std::vector<int>& lengths, int count,
                       const std::set<std::string>& names) {
    const gpt2::TensorSource source = gpt2::randomTensors(config);
    std::map<std::vector<int>, std::vector<float>> expected;
    std::optional<gpt2::DeviceModel> model;
    for (const gpt2::Variant& variant : gpt2::variants()) {
        if (!names.empty() && names.count(variant.name) == 0) continue;
        if (!model || model->get().format != variant.format)
            model.emplace(config, source, variant.format);
        gpt2::Generator generator(model->get(), variant, lengths.back() + count - 1, {});
        for (const int length : lengths) {
            std::vector<int> text = gpt2Prompt(config, length);
            const std::vector<int> added = generator.generate(text, count, false).tokens;
            ASSERT_EQ(added.size(), size_t(count));
            EXPECT_EQ(added.back(), gpt2::chooseOnHost(generator.logits(), {}, 0));
            text.insert(text.end(), added.begin(), added.end() - 1);
            if (expected.count(text) == 0)
                expected[text] = gpt2::referenceLogits(config, source, text);
            EXPECT_TRUE(
                passes(compare(generator.logits(), expected[text], gpt2::toleranceOf(variant))))
                << variant.name << " after " << length << " tokens";
        }
    }
}

TEST_F(Gpt2Gpu, EveryVariantMatchesTheCpuAtSizesThatFillNoTile) {
    expectGpt2Matches({2, 192, 320, 259, 19}, {1, 3, 17}, 3, {});
    expectGpt2Matches({1, 192, 320, 259, 17}, {17}, 1, {"half", "int8"});  // prefill's own logits
}

TEST_F(Gpt2LargeGpu, IsRightAtEachEdgeOfPrefillAndOfDecodeAttention) {
    expectGpt2Matches({2, 64, 64, 256, 800}, {15, 16, 32, 33, 383, 384, 799}, 2, {"half", "graph"});
    expectGpt2Matches({2, 64, 64, 256, 70}, {69}, 2, {"plain", "cached", "int8"});
}

TEST_F(Gpt2LargeGpu, IsRightAtTheLongestRows) {
    expectGpt2Matches({2, 64, 4 * gpt2::kMaxWidth, 256, 17}, {16}, 2, {"half", "graph", "int8"});
    expectGpt2Matches({1, gpt2::kMaxWidth, 64, 256, 3}, {2}, 2, {"graph"});
    expectGpt2Matches({1, 64, 896 * 8, 256, 3}, {2}, 2, {"graph"});  // blocks of 13 rows
    expectGpt2Matches({1, 64, 4800, 256, 3}, {2}, 2, {"graph"});  // of 19, on 132 multiprocessors
}

// On 132 multiprocessors, these inner widths choose each size of the fused GEMM's tile in turn.
TEST_F(Gpt2LargeGpu, IsRightWithEachTileOfThePromptsGemm) {
    for (const int hidden : {2176, 3200, 3712, 4800, 5312, 6400})
        expectGpt2Matches({1, 64, hidden, 256, 400}, {385}, 1, {"fused"});
}

TEST_F(Gpt2Gpu, ASeedGivesOneTextWhereverTheTokensAreChosen) {
    gpt2::Config config{1, 64, 64, 300, 12};
    const gpt2::TensorSource source = gpt2::randomTensors(config);
    const auto textOf = [&](const gpt2::Variant& variant, uint32_t seed) {
        const gpt2::DeviceModel model(config, source, gpt2::Format::Half);
        std::vector<int> shown;
        const std::vector<int> tokens =
            gpt2::Generator(model.get(), variant, 12, {1, 40, seed})
                .generate({7}, 12, false, [&](int token) { shown.push_back(token); })
                .tokens;
        if (tokens.back() == config.endOfText) shown.push_back(config.endOfText);
        EXPECT_EQ(shown, tokens);
        return tokens;
    };
    const gpt2::Variant onHost = gpt2::variants()[3];
    const gpt2::Variant onDevice = gpt2::variants()[4];
    std::vector<int> text = textOf(onHost, 1);
    EXPECT_EQ(textOf(onDevice, 1), text);
    EXPECT_NE(textOf(onDevice, 2), text);

    config.endOfText = text[5];
    text.erase(std::find(text.begin(), text.end(), config.endOfText) + 1, text.end());
    EXPECT_EQ(textOf(onHost, 1), text);
    EXPECT_EQ(textOf(onDevice, 1), text);
}

TEST_F(Gpt2Gpu, TheDeviceChoosesAsTheHostDoes) {
    std::vector<std::vector<float>> cases{app::randomFloats(257, 1), app::randomFloats(26001, 2),
                                          app::randomSmallIntegers(2000, 3),
                                          app::randomFloats(1025, 4)};
    for (float& logit : cases.back()) logit -= 100;  // as real ones are: all alike in the top byte
    cases.back().back() = -98;
    DeviceBuffer<int> tokens(7);
    DeviceBuffer<int> copies(7);
    for (const std::vector<float>& logits : cases) {
        DeviceBuffer<float> onDevice(logits);
        DeviceBuffer<int> position(std::vector<int>{0});
        gpt2::State state{};
        state.tokens = tokens.data();
        state.position = position.data();
        state.logits = onDevice.data();
        std::vector<int> expected{-1};
        tokens.poison();
        copies.poison();
        for (const gpt2::Sampling& sampling : std::vector<gpt2::Sampling>{
                 {0, 0, 0}, {0.7F, 0, 1}, {50, 1, 2}, {50, 2, 3}, {50, 200, 4}, {1, 1 << 30, 5}}) {
            gpt2::launchChoose(state, logits.size(), sampling, copies.data(), {0, true});
            expected.push_back(gpt2::chooseOnHost(logits, sampling, expected.size() - 1));
        }
        EXPECT_EQ(tokens.download(), expected);
        EXPECT_EQ(copies.download(), expected);
    }
}

TEST(Gpt2, SamplesEachOfTheTopTokensWithItsSoftmaxProbability) {
    constexpr int kDraws = 20000;
    const std::vector<float> logits{-99, -100, -101.5, -98, -101};
    std::vector<double> shares(logits.size());
    for (int draw = 0; draw < kDraws; ++draw)
        shares[gpt2::chooseOnHost(logits, {2, 4, uint32_t(draw % 100)}, draw / 100)] +=
            1.0 / kDraws;
    std::vector<double> expected{std::exp(-0.5), std::exp(-1.0), 0, 1, std::exp(-1.5)};
    const double sum = std::accumulate(expected.begin(), expected.end(), 0.0);
    for (double& each : expected) each /= sum;
    EXPECT_TRUE(passes(compare(shares, expected, 0.012)));
    EXPECT_EQ(shares[2], 0);
}

TEST(Gpt2, TheShapesHaveThePublishedNumbersOfParameters) {
    std::vector<size_t> counts;
    for (const gpt2::NamedConfig& shape : gpt2::shapes())
        counts.push_back(gpt2::parametersOf(shape.config));
    EXPECT_EQ(counts, (std::vector<size_t>{476288, 124439808, 354823168, 774030080, 1557611200}));
}

}  // namespace
}  // namespace primer::test
