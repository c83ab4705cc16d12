// gpt2 on a model's folder. record_gpt2.py wrote data/gpt2, from transformers.
#include <cstdlib>

#include "app/errors.hpp"
#include "app/files.hpp"
#include "app/halves.hpp"
#include "gpt2/model_files.hpp"
#include "gpt2/tokeniser.hpp"
#include "support/gpu_test.hpp"
#include "support/programs.hpp"
#include "support/scratch_folder.hpp"

namespace primer::test {
namespace {

const std::filesystem::path kGpt2Data = PRIMER_SOURCE_DIR "/tests/samples/data/gpt2";

// The tiny model as a folder. A test changes its parts, and then writes it.
struct TinyModel {
    explicit TinyModel(const std::string& type = "F32", const std::string& prefix = "") {
        const gpt2::Config shape = gpt2::readConfig(kGpt2Data / "config.json");
        const gpt2::TensorSource source = gpt2::randomTensors(shape);
        for (const gpt2::TensorSpec& tensor : gpt2::tensorsOf(shape)) {
            const size_t begin = data.size();
            const std::vector<float> values = source(tensor.name);
            const char* bytes = reinterpret_cast<const char*>(values.data());
            if (type == "F32") data.append(bytes, 4 * values.size());
            if (type == "F16")
                data.append(reinterpret_cast<char*>(app::toHalves(values).data()),
                            2 * values.size());
            for (size_t i = 0; type == "BF16" && i < values.size(); ++i)
                data.append(bytes + 4 * i + 2, 2);
            header[prefix + tensor.name] = {
                {"dtype", type}, {"shape", tensor.shape}, {"data_offsets", {begin, data.size()}}};
        }
    }

    std::string weights() const {
        const std::string text = header.dump();
        const uint64_t length = text.size();
        return std::string(reinterpret_cast<const char*>(&length), 8) + text + data;
    }

    // Returns the start of a command.
    Arguments writeTo(const support::ScratchFolder& folder) const {
        app::writeFile(folder / "config.json", config.dump());
        app::writeFile(folder / "vocab.json", vocabulary.dump());
        app::writeFile(folder / "merges.txt", merges);
        app::writeFile(folder / "model.safetensors", weights());
        return {"gpt2", "--model", folder.path()};
    }

    app::Json config = app::readJson(kGpt2Data / "config.json");
    app::Json vocabulary = app::readJson(kGpt2Data / "vocab.json");
    std::string merges = app::readFile(kGpt2Data / "merges.txt", 1 << 20);
    app::Json header{{"__metadata__", {{"format", "pt"}}}};
    std::string data;
};

Arguments followedBy(Arguments command, const Arguments& more) {
    command.insert(command.end(), more.begin(), more.end());
    return command;
}

void expectRecordedEncodings(const gpt2::Tokeniser& tokeniser, const app::Json& recording) {
    ASSERT_EQ(recording.at("encodings").size(), 8U);
    for (const app::Json& each : recording.at("encodings")) {
        const std::vector<int> tokens = tokeniser.encode(each.at("text").get<std::string>());
        EXPECT_EQ(app::Json(tokens), each.at("tokens")) << each.at("text");
        std::string text;
        for (const int token : tokens) text += tokeniser.bytesOf(token);
        EXPECT_EQ(text, each.at("text"));
    }
}

void expectRecordedText(const Arguments& command, const app::Json& text, double tolerance) {
    const app::Json said = runForJson(
        followedBy(command, {"--prompt", text.at("prompt"), "--tokens", "6", "--logits"}));
    ASSERT_EQ(said.at("passed"), true) << said;
    EXPECT_EQ(said.at("tokens"), text.at("tokens"));
    EXPECT_EQ(said.at("text"), text.at("text"));
    for (const auto& [index, key] : {std::pair(0, "first_logits"), std::pair(5, "last_logits")}) {
        const app::Json& logits = said.at("logits").at(index);
        std::vector<float> some;
        for (size_t i = 0; i < logits.size(); i += text.at("every").get<size_t>())
            some.push_back(logits[i]);
        EXPECT_TRUE(passes(compare(some, text.at(key).get<std::vector<float>>(), tolerance)))
            << key;
    }
}

using Gpt2ProgramGpu = GpuTest;

TEST_F(Gpt2ProgramGpu, EveryVariantGivesTheTokensAndLogitsOfTransformers) {
    const support::ScratchFolder folder;
    const Arguments command = TinyModel().writeTo(folder);
    const app::Json texts = app::readJson(kGpt2Data / "recorded-tiny.json").at("texts");
    for (const gpt2::Variant& variant : gpt2::variants()) {
        SCOPED_TRACE(variant.name);
        expectRecordedText(followedBy(command, {"--variant", variant.name}), texts.at(0),
                           gpt2::toleranceOf(variant));
    }
    expectRecordedText(TinyModel("F16", "transformer.").writeTo(folder), texts.at(1), 0.02);
}

TEST_F(Gpt2ProgramGpu, PrintsTheTextAndSamplesOnRequest) {
    const support::ScratchFolder folder;
    const Arguments command =
        followedBy(TinyModel().writeTo(folder), {"--prompt", "100%s", "--tokens", "5"});
    const support::Outcome outcome = runProgram(followedBy(command, {"--repeat", "1"}));
    EXPECT_TRUE(endsWell(outcome));
    EXPECT_TRUE(has(outcome.out, "\n100%s"));
    EXPECT_TRUE(has(outcome.out, "5 more from the variant graph"));
    const auto tokensWith = [&](const Arguments& flags) {
        return runForJson(followedBy(command, flags)).at("tokens");
    };
    const app::Json greedy = tokensWith({});
    EXPECT_NE(tokensWith({"--seed", "3"}), greedy);
    EXPECT_EQ(tokensWith({"--temperature", "9", "--top-k", "1"}), greedy);
}

#ifdef PRIMER_EMULATOR
TEST(Gpt2Program, RefusesAModelThatDoesNotFit) {
    const support::ScratchFolder folder;
    support::Command command = commandFor(TinyModel().writeTo(folder));
    command.environment["PRIMER_EMULATOR_MEMORY_MB"] = "1";
    const support::Outcome outcome = support::run(command);
    EXPECT_EQ(outcome.code, 1);
    EXPECT_TRUE(has(outcome.err, "of device memory"));
    EXPECT_TRUE(refuses({"gpt2", "--shape", "1.5B"}, 1, "--variant int8"));
}
#endif

TEST(Gpt2Program, RefusesBadRequests) {
    const support::ScratchFolder folder;
    const Arguments command = TinyModel().writeTo(folder);
    const std::vector<std::pair<Arguments, std::string>> cases{
        {{"--prompt", ""}, "empty"},
        {{"--prompt", "caf\xe9"}, "not text in UTF-8"},
        {{"--prompt", std::string(321, '#')}, "it has 321 tokens, and this model's limit is 320"},
        {{"--prompt", std::string(320, '#'), "--tokens", "2"}, "the limit on --tokens is 1"},
        {{"--temperature", "nan"}, "from 0 to 100"},
        {{"--temperature", "-1"}, "from 0 to 100"},
        {{"--top-k", "0"}, "too small"},
        {{"--logits"}, "requires --json"},
        {{"--size", "9"}, "excludes"}};
    for (const auto& [flags, reason] : cases)
        EXPECT_TRUE(refuses(followedBy(command, flags), 2, reason));
    EXPECT_TRUE(refuses({"gpt2", "--prompt", "Hello"}, 2, "requires --model"));
    EXPECT_TRUE(refuses({"gpt2", "--model", folder / "none"}, 2, "./quickstart gpt2"));
    EXPECT_TRUE(refuses({"gpt2", "--size", "1024"}, 2, "the limit for this shape"));
}

TEST(Gpt2Program, RefusesFilesThatAreWrongOrDoNotMatch) {
    using M = TinyModel;
    const std::vector<std::pair<std::function<void(M&)>, std::string>> cases{
        {[](M& m) { m.config["model_type"] = "llama"; }, "model_type is \"llama\""},
        {[](M& m) { m.config = app::Json::array(); }, "model_type is missing"},
        {[](M& m) { m.config["architectures"] = {"GPT2ForTokenClassification"}; }, "GPT2LMHead"},
        {[](M& m) { m.config["activation_function"] = "relu"; }, "needs \"gelu_new\""},
        {[](M& m) { m.config["tie_word_embeddings"] = false; }, "tie_word_embeddings is false"},
        {[](M& m) { m.config["n_head"] = 4; }, "heads of width 64"},
        {[](M& m) { m.config["n_layer"] = 1e12; }, "from 1 to 256"},
        {[](M& m) { m.config["n_embd"] = "128"; }, "a multiple of 64"},
        {[](M& m) { m.config["n_layer"] = 3; }, "it has no h.2.ln_1.weight"},
        {[](M& m) { m.config["n_layer"] = 1; }, "more layers than 1"},
        {[](M& m) { m.config["n_inner"] = 256; }, "is 128 x 512, and should be 128 x 256"},
        {[](M& m) { m.data.pop_back(); }, "ends outside the file"},
        {[](M& m) { m.header["ln_f.bias"]["data_offsets"][1] = UINT64_MAX; }, "outside the file"},
        {[](M& m) { m.header["ln_f.bias"]["data_offsets"][0] = -8; }, "no valid data_offsets"},
        {[](M& m) { m.header["ln_f.bias"]["data_offsets"] = {512, 0}; }, "no valid data_offsets"},
        {[](M& m) { m.header["ln_f.bias"]["data_offsets"] = {4, 516}; }, "overlaps"},
        {[](M& m) { m.header["ln_f.bias"]["dtype"] = "F16"; }, "wrong number of bytes"},
        {[](M& m) { m.header["ln_f.bias"]["dtype"] = "I32"; }, "has the type \"I32\""},
        {[](M& m) { m.header["ln_f.bias"] = 7; }, "no valid"},
        {[](M& m) { m.vocabulary["extra"] = 301; }, "has 302 tokens"},
        {[](M& m) { m.vocabulary["a"] = 5; }, "a number of its own"},
        {[](M& m) {
             m.vocabulary.erase("!");
             m.vocabulary["Äł"] =
                 221;  // It stands for the two bytes of "Ġ", which has that number.
         },
         "a number of its own"},
        {[](M& m) { m.vocabulary.erase("!"); }, "no token for the byte 33"},
        {[](M& m) { m.merges += "q z\n"; }, "merges.txt:46: \"q z\""},
        {[](M& m) { m.merges.resize(m.merges.rfind('\n', m.merges.size() - 2)); }, "is cut off"}};
    const support::ScratchFolder folder;
    const TinyModel good;
    for (const auto& [spoil, reason] : cases) {
        TinyModel model = good;
        spoil(model);
        EXPECT_TRUE(refuses(model.writeTo(folder), 2, reason));
    }

    for (const char* name : {"config.json", "vocab.json", "model.safetensors"}) {
        const Arguments command = good.writeTo(folder);
        for (const size_t bytes : {100, 8, 3, 0}) {
            std::filesystem::resize_file(folder / name, bytes);
            EXPECT_TRUE(refuses(command, 2, name));
        }
        std::filesystem::remove(folder / name);
        EXPECT_TRUE(refuses(command, 2, "No such file"));
    }
    const Arguments command = good.writeTo(folder);
    app::writeFile(folder / "model.safetensors", "version https://git-lfs.github.com/spec/v1\n");
    EXPECT_TRUE(refuses(command, 2, "git lfs pull"));
}

TEST(Gpt2Files, ReadsBfloat16AndRefusesNaN) {
    const support::ScratchFolder folder;
    const gpt2::Config config = gpt2::readConfig(kGpt2Data / "config.json");
    TinyModel model("BF16");
    model.data.back() = model.data[model.data.size() - 2] = '\xff';
    model.writeTo(folder);
    const gpt2::TensorSource source = gpt2::openSafetensors(folder / "model.safetensors", config);
    EXPECT_TRUE(passes(
        compare(source("ln_f.weight"), gpt2::randomTensors(config)("ln_f.weight"), 1.0 / 128)));
    EXPECT_THROW(source("ln_f.bias"), app::UsageError);
}

TEST(Gpt2Tokeniser, GivesTheTokensOfTransformersWithAnyLineEnds) {
    const app::Json recording = app::readJson(kGpt2Data / "recorded-tiny.json");
    expectRecordedEncodings({kGpt2Data, 301}, recording);

    const support::ScratchFolder folder;
    for (const std::string lineEnd : {"\r\n", "\r"}) {
        TinyModel model;
        std::string merges = "\xEF\xBB\xBF";
        for (const char letter : model.merges)
            merges += letter == '\n' ? lineEnd : std::string(1, letter);
        model.merges = merges + lineEnd;
        model.writeTo(folder);
        expectRecordedEncodings({folder.path(), 301}, recording);
    }
}

TEST(Gpt2Tokeniser, KeepsAddedTokensWholeAndShowsUnspelledOnes) {
    const support::ScratchFolder folder;
    const TinyModel model;
    model.writeTo(folder);
    const int first = static_cast<int>(model.vocabulary.size());
    const app::Json added{{"<|endoftext|>", 0}, {"[a]", first}, {"[a] b", first + 1}};
    app::writeFile(folder / "added_tokens.json", added.dump());
    const gpt2::Tokeniser tokeniser(folder.path(), first + 3);
    EXPECT_EQ(tokeniser.encode("[a] b![a]<|endoftext|>"), (std::vector{first + 1, 1, first, 0}));
    EXPECT_EQ(tokeniser.bytesOf(first + 1), "[a] b");
    EXPECT_EQ(tokeniser.bytesOf(first + 2), "<|token " + std::to_string(first + 2) + "|>");

    app::writeFile(folder / "added_tokens.json", R"({"[a]": 1})");
    EXPECT_THROW(gpt2::Tokeniser(folder.path(), first + 3), app::UsageError);
}

TEST(Gpt2Tokeniser, SplitsContractionsAndLeavesASpaceForTheNextWord) {
    EXPECT_EQ(
        gpt2::splitIntoWords("We'll   pay 3€  \u180e"),
        (std::vector<std::string_view>{"We", "'ll", "  ", " pay", " 3", "€", " ", " \u180e"}));
}

using RealGpt2Gpu = GpuTest;

TEST_F(RealGpt2Gpu, GivesTheFirstSixTokensOfDistilgpt2) {
    const char* folder = std::getenv("PRIMER_DISTILGPT2");
    if (folder == nullptr) GTEST_SKIP() << "set PRIMER_DISTILGPT2 to that model's folder";
    const app::Json recording = app::readJson(kGpt2Data / "recorded-distilgpt2.json");
    expectRecordedEncodings({folder, 50257}, recording);
    expectRecordedText({"gpt2", "--model", folder}, recording.at("texts").at(0), 0.1);
}

}  // namespace
}  // namespace primer::test
