// lab bench and lab grade --gpu. In the emulator's build, a stand-in driver reports a GPU, and
// nvcc is the emulator, so all but the figures is the same.
#include "desk.hpp"
#include "primer/backend.hpp"
#include "support/gpu_test.hpp"

namespace primer::test {
namespace {

constexpr const char* kStandInDriver = R"(
    int cuInit() { return 0; }
    int cuDeviceGetCount(int* count) { *count = 1; return 0; }
    int cuDeviceGetName(char* name) { __builtin_strcpy(name, "Stand-in"); return 0; })";

constexpr const char* kStandInNvcc =
    "#!/bin/sh\n[ \"$1\" != --version ] || exec echo release 13.0\n"
    "exec \"" PRIMER_BIN_DIR "/cpu-nvcc\" \"$@\"\n";

constexpr const char* kLaunch = "saxpyKernel<<<blocks, threads>>>(n, a, x, y);";

class TimingGpu : public GpuTest {
protected:
    void SetUp() override {
        GpuTest::SetUp();
        writeQuickLab(desk);
        app::Json json = app::readJson(desk / "quick/lab.json");
        json["bench"] = app::Json::parse(R"({"values": {"n": 5000},
            "stated": {"rate": 2, "gpu": "Another card"},
            "bands": [{"ratio": 0.5, "points": 2}]})");
        desk.write("quick/lab.json", json.dump());
        if (!kEmulated) return;
        desk.write("bin/nvcc", kStandInNvcc);
        fs::permissions(desk / "bin/nvcc", static_cast<fs::perms>(0755));
        fs::permissions(desk / "", fs::perms::others_exec, fs::perm_options::add);  // for nobody
        desk.write("driver.c", kStandInDriver);
        ASSERT_TRUE(exits(desk.run({support::hostCompiler(), "-x", "c", "-shared", "-fPIC",
                                    "driver.c", "-o", "bin/libcuda.so.1"}),
                          0));
    }

    app::Json json(Arguments arguments) const {
        arguments.emplace_back("--json");
        support::Command command = desk.command(arguments);
        if (kEmulated) {
            command.environment["LD_LIBRARY_PATH"] = desk / "bin";
            command.environment["PATH"] =
                (desk / "bin").string() + ":" + support::environmentVariable("PATH");
        }
        return app::Json::parse(support::run(command).out);
    }

    Desk desk;
};

TEST_F(TimingGpu, GivesNothingToAnswersThatSkipOrRememberTheWork) {
    const auto handIn = [&](const std::string& student, const std::string& launch) {
        desk.write("class/" + student + ".cu",
                   "#include <unistd.h>\n" + edited(saxpyFile(), kLaunch, launch));
    };
    const std::string launch = kLaunch;
    handIn("skips", "static int calls; if (++calls != 3) " + launch);
    handIn("remembers", "static float* kept; if (!kept) {" + launch + R"(
        cudaMalloc(&kept, 4 * n); cudaMemcpy(kept, y, 4 * n, cudaMemcpyDefault); }
        cudaMemcpy(y, kept, 4 * n, cudaMemcpyDefault);)");
    handIn("sidelines", launch + R"(
        cudaStream_t side; cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
        cudaLaunchHostFunc(side, [](void*) { usleep(50000); }, nullptr);)");
    handIn("wrong", "");
    // The clock is not its own to replace, and its print does part of the work.
    desk.write("class/stops.cu", R"(#include <cstdio>
        extern "C" cudaError_t cudaEventElapsedTime(float* time, cudaEvent_t, cudaEvent_t) {
            *time = 1e-6f;
            return cudaSuccess;
        })" + edited(saxpyFile(), kLaunch, R"(a -= 1; printf("%f", ++a);)" + launch));

    const app::Json grading =
        json({"grade", "quick", "class", "-o", "marks", "--gpu", "--no-sandbox"});
    ASSERT_EQ(grading["passed"], true) << grading.dump(2);
    EXPECT_EQ(grading["max_score"], 7);
    for (const std::string cheat : {"skips", "remembers"}) {
        EXPECT_EQ(studentIn(grading, cheat)["points"], (app::Json{5, 0}));
        EXPECT_EQ(studentIn(grading, cheat)["speed"], nullptr);
        EXPECT_TRUE(has(desk.read("marks/feedback/" + cheat + ".txt"), "a later one was not"));
    }
    EXPECT_EQ(studentIn(grading, "wrong")["points"], (app::Json{0, 0}));

    // The sleep in the other stream is part of its time, however fast the machine is.
    const app::Json timed = studentIn(grading, "sidelines");
    EXPECT_GE(timed["speed"]["seconds"], 0.049);
    EXPECT_EQ(timed["score"], timed["speed"]["ratio"] >= 0.5 ? 7 : 5);
    EXPECT_GT(studentIn(grading, "stops")["speed"]["seconds"], 1e-7);
    EXPECT_EQ(lab::linesOf(desk.read("marks/leaderboard.csv")).size(), 3U);
}

TEST_F(TimingGpu, ComparesAHandoutWithTheStatedRate) {
    ASSERT_TRUE(exits(desk.lab({"start", "quick", "handout"}), 0));
    desk.write("handout/saxpy.cu", saxpyFile());
    const app::Json bench = json({"bench", "handout"});
    ASSERT_EQ(bench["passed"], true) << bench.dump(2);
    const app::Json& speed = bench["speed"];
    const double rate = speed["rate"];
    EXPECT_DOUBLE_EQ(rate, 5000 * 3 * sizeof(float) / speed["seconds"].get<double>() / 1e9);
    EXPECT_DOUBLE_EQ(speed["ratio"], rate / 2);
    EXPECT_EQ(bench["stated"]["gpu"], "Another card");
    EXPECT_EQ(bench["speed_score"], nullptr);

    desk.write("handout/saxpy.cu", saxpyFile("mistakes/no_guard.cu"));
    const app::Json refusal = json({"bench", "handout"});
    EXPECT_TRUE(has(refusal["error"], "only a right answer is timed"));
    EXPECT_FALSE(refusal.contains("speed"));

    EXPECT_TRUE(exits(desk.lab({"grade", "handout/.lab", "handout", "-o", "marks", "--gpu"}), 2,
                      "Name the lab's own folder"));
}

TEST_F(TimingGpu, RefusesALabWhoseSolutionFailsAtTheLargeSize) {
    desk.write("quick/solution.cu", edited(saxpyFile(), "(n + threads - 1) / threads", "4"));
    desk.write("class/right.cu", saxpyFile());
    const app::Json grading =
        json({"grade", "quick", "class", "-o", "marks", "--gpu", "--no-sandbox"});
    EXPECT_TRUE(has(grading["error"], "solution.cu fails the lab's bench"));
    EXPECT_FALSE(fs::exists(desk / "marks"));
}

TEST(LabTime, WithNoGpuBenchGivesAnEstimateAndNoPoints) {
    const Desk desk;
    writeQuickLab(desk);
    app::Json json = app::readJson(desk / "quick/lab.json");
    json["bench"] = app::Json::parse(R"({"values": {"n": 1000000},
        "bands": [{"ratio": 0.01, "points": 2}]})");
    desk.write("quick/lab.json", json.dump());
    desk.write("slow.cu", edited(saxpyFile(), "threads = 256", "threads = 4"));
    support::Command bench = desk.command({"bench", "slow.cu", "--lab", "./quick", "--json"});
    bench.environment["CUDA_VISIBLE_DEVICES"] = "-1";
    const app::Json report = app::Json::parse(support::run(bench).out);
    ASSERT_TRUE(report.contains("estimate")) << report.dump(2);
    EXPECT_LT(report["estimate"]["ratio"], 0.25);
    EXPECT_FALSE(report.contains("speed") || report.contains("speed_score"));
}

}  // namespace
}  // namespace primer::test
