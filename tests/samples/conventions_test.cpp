// What every sample promises about flags, exit codes and JSON.
#include <iterator>
#include <sstream>

#include "primer/backend.hpp"
#include "support/gpu_test.hpp"
#include "support/programs.hpp"

namespace primer::test {
namespace {

// The build lists every sample that it makes.
const Arguments kSamples = [] {
    std::istringstream names(PRIMER_SAMPLES);
    return Arguments(std::istream_iterator<std::string>(names), {});
}();

Arguments laddersWithSize() {
    Arguments ladders;
    for (const std::string& sample : kSamples) {
        const std::string help = runProgram({sample, "--help"}).out;
        if (has(help, "--size ") && has(help, "--variant ")) ladders.push_back(sample);
    }
    EXPECT_GE(ladders.size(), 11U);
    return ladders;
}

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
    for (const std::string& sample : laddersWithSize()) {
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

TEST_F(EverySampleGpu, HasAMinimalProgramThatWorksIfItTeachesAKernel) {
    for (const std::string& sample : kSamples) {
        if (sample == "bandwidthTest" || sample == "deviceQuery") continue;
        const support::Outcome outcome = runProgram({sample + "-minimal"});
        EXPECT_EQ(outcome.code, 0) << sample;
        // Three print their values, which other tests read. The rest count the wrong ones.
        if (sample == "hello" || sample == "scalarMultiply" || sample == "reduction") continue;
        EXPECT_EQ(outcome.out.substr(0, 5), "0 of ") << sample;
    }
}

TEST_F(EverySampleGpu, RefusesWhatThisMachineCannotDoWithExit1) {
    for (const std::string& sample : kSamples) {
        EXPECT_TRUE(refuses({sample, "--device", "9999"}, 1, "no device 9999"));
    }
    for (const std::string& sample : laddersWithSize()) {
        if (sample == "imageFilter") continue;  // its limit on pixels comes first
        // The largest size that these two take fits on a large GPU.
        if (!kEmulated && (sample == "sort" || sample == "sparse")) continue;
        if (sample == "gpt2") continue;  // its model decides how much memory it needs
        const bool hasLimit = sample == "matrixMul" || sample == "tensorMatmul" ||
                              sample == "attention" || sample == "sort";
        const char* size = sample == "sparse" ? "1e8" : hasLimit ? "1e9" : "9e18";
        EXPECT_TRUE(refuses({sample, "--size", size}, 1, "device memory"));
    }
}

}  // namespace
}  // namespace primer::test
