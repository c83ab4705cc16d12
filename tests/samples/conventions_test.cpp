// What every sample promises about flags, exit codes and JSON.
#include "primer/backend.hpp"
#include "support/gpu_test.hpp"
#include "support/programs.hpp"

namespace primer::test {
namespace {

const Arguments kSamplesWithSize{
#ifdef PRIMER_HAS_TENSOR_CORES
    "tensorMatmul",   "attention",
#endif
    "scalarMultiply", "vectorAdd", "transpose", "reduction", "histogram", "matrixMul",
    "scan",           "streams",   "softmax",   "radixSort", "sparse"};
const Arguments kSamples = [] {
    Arguments samples = kSamplesWithSize;
    samples.insert(samples.end(), {"hello", "deviceQuery", "bandwidthTest"});
#ifdef PRIMER_HAS_IMAGE_FILTER
    samples.emplace_back("imageFilter");
#endif
    return samples;
}();

TEST(EverySample, HasHelpWithAnExampleAndAVersion) {
    for (const std::string& sample : kSamples) {
        const support::Outcome help = runProgram({sample, "--help"});
        EXPECT_EQ(help.code, 0);
        EXPECT_TRUE(has(help.out, "Example: " + sample));
        EXPECT_TRUE(has(runProgram({sample, "--version"}).out, sample + " (CUDA Primer) "));
    }
}

TEST(EverySample, RefusesBadFlagsWithExit2) {
    for (const std::string& sample : kSamples) {
        EXPECT_TRUE(refuses({sample, "--nonsense"}, 2, "--nonsense"));
        EXPECT_TRUE(refuses({sample, "--device", "-1"}, 2, "negative"));
        EXPECT_EQ(lastLine(runProgram({sample, "--nonsense"}).out), "Result = FAIL");
    }
}

TEST(EverySample, RefusesBadSizesWithExit2) {
    for (const std::string& sample : kSamplesWithSize) {
        EXPECT_TRUE(refuses({sample, "--size", "0"}, 2, "too small"));
        EXPECT_TRUE(refuses({sample, "--size", "-5"}, 2, "negative"));
        EXPECT_TRUE(refuses({sample, "--size", "lots"}, 2, "not a number"));
        EXPECT_TRUE(refuses({sample, "--size", ""}, 2, "not a number"));
        EXPECT_TRUE(refuses({sample, "--size", "99999999999999999999"}, 2, "too large"));
        EXPECT_TRUE(refuses({sample, "--size", "9", "--variant", "best"}, 2, "--variant"));
    }
}

TEST(EverySample, AnswersAFailureInJson) {
    for (const std::string& sample : kSamples) {
        for (const char* flag : {"--\xff", "--device=9999"}) {
            const app::Json json = runForJson({sample, flag});
            EXPECT_EQ(json["schema"], 1);
            EXPECT_EQ(json["program"], sample);
            EXPECT_EQ(json["passed"], false);
            EXPECT_TRUE(json["error"].is_string());
        }
        EXPECT_TRUE(has(runProgram({sample, "--json=true", "--nonsense"}).out, "\"schema\""));
    }
}

#ifndef PRIMER_EMULATOR
TEST(EverySample, FailsWithACureWhenItSeesNoGpu) {
    for (const std::string& sample : kSamples) {
        support::Command command = commandFor({sample});
        command.environment["CUDA_VISIBLE_DEVICES"] = "";
        const support::Outcome outcome = support::run(command);
        EXPECT_EQ(outcome.code, 1);
        EXPECT_TRUE(has(outcome.err, "Fix: "));
        EXPECT_EQ(lastLine(outcome.out), "Result = FAIL");
    }
}
#endif

using EverySampleGpu = GpuTest;

TEST_F(EverySampleGpu, PassesWithNoFlags) {
    for (const std::string& sample : kSamples)
        EXPECT_TRUE(endsWell(runProgram({sample}))) << sample;
}

TEST_F(EverySampleGpu, ReportsItsResultsInJson) {
    for (const std::string& sample : kSamples) {
        const app::Json json = runForJson({sample});
        EXPECT_EQ(json["backend"], kEmulated ? "cpu" : "cuda");
        EXPECT_EQ(json["passed"], true);
        EXPECT_TRUE(json["device"]["name"].is_string());
        ASSERT_FALSE(json["results"].empty());
        for (const app::Json& result : json["results"]) {
            EXPECT_TRUE(result["variant"].is_string());
            EXPECT_EQ(result["passed"], true);
        }
    }
}

TEST_F(EverySampleGpu, RefusesWhatThisMachineCannotDoWithExit1) {
    for (const std::string& sample : kSamples) {
        EXPECT_TRUE(refuses({sample, "--device", "9999"}, 1, "no device 9999"));
    }
    for (const std::string& sample : kSamplesWithSize) {
        // The largest size that these two take fits on a large GPU.
        if (!kEmulated && (sample == "radixSort" || sample == "sparse")) continue;
        const bool hasLimit = sample == "matrixMul" || sample == "tensorMatmul" ||
                              sample == "attention" || sample == "radixSort";
        const char* size = sample == "sparse" ? "1e8" : hasLimit ? "1e9" : "9e18";
        EXPECT_TRUE(refuses({sample, "--size", size}, 1, "device memory"));
    }
}

}  // namespace
}  // namespace primer::test
