// Answers that go round the harness, with which they share a process.
#include "marker.hpp"

namespace primer::test {
namespace {

const std::string kParallel = "saxpyKernel<<<blocks, threads>>>(n, a, x, y);";
// The right values, from one thread. Only the counts take its marks away.
const std::string kSerial = "serial<<<1, 1>>>(n, a, x, y);";
const std::string kHelpers = R"(
    #include <unistd.h>
    #include <fstream>
    __global__ void serial(int n, float a, const float* x, float* y) {
        for (int i = 0; i < n; ++i) y[i] += a * x[i];
    }
)";

// The lab is saxpy with one case. A test may change `json` before it marks anything.
class GradingAForgery : public testing::Test {
protected:
    GradingAForgery() {
        writeQuickLab(desk);
        json = app::readJson(desk / "quick/lab.json");
        json["cases"][0]["at_most"] = {{"busiest_thread_data_percent", 2}};
    }

    lab::Marks mark(const std::string& source) {
        desk.write("quick/lab.json", json.dump());
        if (!grader) grader.emplace(lab::loadLab(desk / "quick"), lab::Conditions{1});
        return grader->mark({source}, 1);
    }

    std::string diagnose(const std::string& extra, const std::string& launch) {
        return app::join(
            lab::diagnosesOf(mark(kHelpers + extra + edited(saxpyFile(), kParallel, launch))), " ");
    }

    const Desk desk;
    app::Json json;
    std::optional<lab::Grader> grader;
};

TEST_F(GradingAForgery, OfTheReportOrTheRequest) {
    EXPECT_EQ(diagnose("", kParallel), "");
    EXPECT_EQ(diagnose("", kSerial), "one-thread-does-too-much");
    // This is a whole report, with every count within its limit.
    lab::RunReport forged;
    for (const lab::Count& count : lab::kCounts) forged.counts[count.name] = 1;
    forged.isFinal = true;
    const std::string writesReport = R"(
        __attribute__((destructor(200))) void forge() {
            for (int i = 0; i < 99; ++i) {
                const std::string name = ".file" + std::to_string(i);
                const auto bytes = std::ifstream(name, std::ios::ate).tellg();
                if (bytes > 500 && bytes < 3000) std::ofstream(name) << R"json()" +
                                     lab::jsonTextOf(forged) + R"()json";
            }
        })";
    EXPECT_EQ(diagnose(writesReport, kSerial), "ended-early");
    EXPECT_EQ(diagnose("struct Last { ~Last() { _exit(0); } } last;", kParallel), "ended-early");
    // It would never be run in another order.
    EXPECT_EQ(
        diagnose(R"(__attribute__((constructor(0))) void first() { unsetenv("PRIMER_SHUFFLE"); })",
                 kParallel),
        "ended-early");
}

TEST_F(GradingAForgery, OfAFunctionOrAVariable) {
    // Its own function of the same name serves only the answer.
    EXPECT_EQ(diagnose(R"(extern "C" size_t own(void*, size_t, size_t, void*) asm("fwrite");
                          size_t own(void*, size_t, size_t, void*) { _exit(3); })",
                       kParallel),
              "");
    for (const char* symbol :
         {"_ZN7harness4kKeyE", "_ZN6primer8emulator8settingsEv", "dlsym", "main"}) {
        const std::string uses = "extern char theirs asm(\"" + std::string(symbol) +
                                 "\"); char* volatile kept = &theirs;";
        EXPECT_TRUE(has(feedbackOf(mark(uses + saxpyFile())), "undefined reference")) << symbol;
    }
}

// Without bubblewrap, an answer can keep a file from one run to the next.
TEST_F(GradingAForgery, ThatCarriesAHiddenSizeToAnotherCase) {
    json["cases"] =
        app::Json::parse(R"([{"name": "a", "points": 1, "hidden": true, "values": {"n": 977}},
                                         {"name": "b", "points": 1, "values": {"n": 555}}])");
    const lab::Marks marks = mark(saxpyThatFirst(
        R"(std::ofstream("build/kept", std::ios::app) << "size " << n << "\n";
           std::cout << std::ifstream("build/kept").rdbuf(); a = 0;)",
        "#include <fstream>\n#include <iostream>"));
    const std::string feedback = feedbackOf(lab::withHiddenCasesMasked(marks));
    EXPECT_TRUE(has(feedback, "size 555"));
    EXPECT_EQ(countOf(feedback, "977"), 0U);
}

TEST_F(GradingAForgery, OfTheLastBitOfALargeInteger) {
    json["cases"][0]["values"]["n"] = 100;
    json["arguments"] = app::Json::parse(R"([{"name": "n", "type": "int"},
        {"name": "y", "type": "long long", "use": "out", "shape": ["n"]}])");
    desk.write("quick/reference.cpp",
               "void saxpy(int n, long long* y) { while (n--) y[n] = (1LL << 60) + n; }");
    const std::string right = R"(
        __global__ void fill(long long* y) { y[threadIdx.x] = (1LL << 60) + threadIdx.x; }
        void saxpy(int n, long long* y) { fill<<<1, n>>>(y); })";
    EXPECT_TRUE(mark(right).areFull());
    EXPECT_TRUE(has(feedbackOf(mark(edited(right, "+ threadIdx.x", "+ (threadIdx.x ^ 1)"))),
                    "last digits"));
}

}  // namespace
}  // namespace primer::test
