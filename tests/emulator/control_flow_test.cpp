// Random programs with loops, jumps and calls, in which each lane goes its own way. The host's
// compiler gives the right answers.
#include <random>

#include "student_program.hpp"

namespace primer::test {
namespace {

class RandomCode {
public:
    explicit RandomCode(unsigned seed) : random_(seed) {}

    // Each function may call the ones before it. `fuel` ends every loop, even those made of gotos.
    std::string function(int number) {
        callees_ = number;
        labels_ = 0;
        const std::string body = statements(4, false);
        std::string ending;
        for (int label = labels_; label < kLabels; ++label)
            ending += "to" + std::to_string(label) + ":;\n";
        return std::string("__host__ __device__ ") + (pick(2) == 0 ? "__noinline__ " : "") +
               "unsigned f" + std::to_string(number) +
               "(unsigned a, unsigned b) {\nint fuel = 20; unsigned c = 1; " +
               "unsigned long long w = a; unsigned t[4] = {a, b, 3, 4};\n" + body + ending +
               "return a + b * 3 + c * 5 + (w >> 17) + t[a % 4];\n}\n";
    }

private:
    static constexpr int kLabels = 3;

    int pick(int count) { return static_cast<int>(random_() % count); }
    std::string oneOf(std::initializer_list<const char*> all) {
        return all.begin()[pick(static_cast<int>(all.size()))];
    }
    std::string variable() { return oneOf({"a", "b", "c", "w", "t[b % 4]", "t[1]"}); }

    // Operands of + are worked out in no fixed order, so each draw is a statement.
    std::string value() {
        std::string text = "(" + variable();
        text += oneOf({" + ", " * 2654435761u + ", " ^ ", " / 7 - ", " % 11 * "});
        return text + variable() + ")";
    }

    std::string condition() {
        const std::string text = "(" + value();
        return text + " % " + std::to_string(2 + pick(3)) + " == 0)";
    }

    std::string statements(int depth, bool isInLoop) {
        std::string text;
        for (int count = 1 + pick(3); count > 0; --count) text += statement(depth, isInLoop) + "\n";
        return text;
    }

    std::string statement(int depth, bool isInLoop) {
        const auto block = [&](bool isLoop) { return "{\n" + statements(depth - 1, isLoop) + "}"; };
        const std::string test = condition();
        std::string text;
        switch (depth == 0 ? 4 + pick(6) : pick(8)) {
        case 0:
            text = "if " + test + block(isInLoop);
            return text + " else " + block(isInLoop);
        case 1:
            return "while (!" + test + " && --fuel > 0) " + block(true);
        case 2:
            return "do " + block(true) + " while (" + test + " && --fuel > 0);";
        case 3:
            text = "switch (" + value() + " % 6) {";
            for (int i = 0; i < 5; ++i) {
                text += "case " + std::to_string(i) + ": " + statement(0, false);
                text += oneOf({"break;", "break;", ""});
            }
            return text + "}";
        case 4:
            return "if " + test + (isInLoop ? oneOf({" break;", " continue;"}) : " return c + b;");
        case 5:
            if (labels_ < kLabels && pick(2) == 0)
                return "to" + std::to_string(labels_++) + ": c += a;";
            return "if (" + test + " && --fuel > 0) goto to" + std::to_string(pick(kLabels)) + ";";
        case 6:
            if (callees_ > 0 && pick(3) == 0)
                return "c += f" + std::to_string(pick(std::min(callees_, 2))) + "(b, w);";
            [[fallthrough]];
        default:
            text = variable();
            return text + " += " + value() + " + 12345;";
        }
    }

    std::mt19937 random_;
    int callees_ = 0;
    int labels_ = 0;
};

// After each function, all lanes must be together again.
constexpr const char* kMain = R"(
__global__ void run(unsigned* results, unsigned* masks) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int f = 0; f < kFunctions; ++f) {
        results[f * 200 + i] = call(f, i * 77777, i);
        masks[f * 200 + i] = __activemask();
    }
}
int main() {
    unsigned *results, *masks;
    cudaMallocManaged(&results, kFunctions * 800);
    cudaMallocManaged(&masks, kFunctions * 800);
    run<<<2, 100>>>(results, masks);
    printf("%s", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int f = 0; f < kFunctions; ++f) {
        int wrong = 0, apart = 0;
        for (unsigned i = 0; i < 200; ++i) {
            wrong += results[f * 200 + i] != call(f, i * 77777, i);
            apart += masks[f * 200 + i] != (i % 100 < 96 ? ~0u : 15u);
        }
        if (wrong + apart > 0) printf(", f%d: %d wrong and %d apart", f, wrong, apart);
    }
})";

TEST(RandomControlFlow, GivesTheHostsResultsAndJoinsAgain) {
    constexpr int kFunctions = 16;
    RandomCode code(1);
    std::string source = "constexpr int kFunctions = " + std::to_string(kFunctions) + ";\n";
    std::string calls;
    for (int number = 0; number < kFunctions; ++number) {
        source += code.function(number);
        calls += "if (f == " + std::to_string(number) + ") return f" + std::to_string(number) +
                 "(a, b);\n";
    }
    source += "__host__ __device__ unsigned call(int f, unsigned a, unsigned b) {\n" + calls +
              "return 0;\n}" + kMain;
    for (const char* mode : {"-O2", "--check"}) {
        const support::Outcome outcome = runSource(source, {"-w", mode});
        EXPECT_EQ(outcome.out, "cudaSuccess") << mode << outcome.err;
    }
}

}  // namespace
}  // namespace primer::test
