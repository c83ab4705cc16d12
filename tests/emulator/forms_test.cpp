// Holds every form of the table of instructions to a GPU's results. forms/forms.cuh says how.
#include <cmath>
#include <cstring>
#include <map>
#include <regex>
#include <sstream>

#include "student_program.hpp"

namespace primer::test {
namespace {

using FormResults = std::map<std::string, std::vector<uint64_t>>;

FormResults readFormResults(const std::string& text) {
    FormResults results;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line);
        std::string form;
        words >> form >> std::hex;
        for (uint64_t value = 0; words >> value;) results[form].push_back(value);
    }
    return results;
}

// A result passes if it is within either bound. docs/emulator-arithmetic.md has the same table.
struct ErrorBound {
    const char* forms;
    uint64_t unitsInLastPlace;
    double absolute;
};

const ErrorBound& boundFor(const std::string& form) {
    static const ErrorBound kBounds[] = {
        {R"((rcp|rsqrt)\.approx\.ftz\.f64)", uint64_t{1} << 32, 0},
        {R"((sin|cos)\.approx.*)", 0, 3.6e-7},
        {R"(lg2\.approx.*)", 4, 1.8e-7},
        {R"((ex2|rsqrt|div)\..*f32)", 2, 0},
        {R"(tanh\.approx\.f32)", 0, 8e-6},
        {"__nv_([jy][01]|lgamma).f32", 4, 6e-6},
        {"__nv_([jy][01]|lgamma).f64", 4, 1e-12},
        {"__nv_.*", 5, 0},
        {".*", 1, 0},
    };
    return *std::find_if(std::begin(kBounds), std::end(kBounds), [&](const ErrorBound& bound) {
        return std::regex_match(form, std::regex(bound.forms));
    });
}

struct FloatFormat {
    int bits;
    int fractionBits;

    uint64_t sign() const { return uint64_t{1} << (bits - 1); }
    uint64_t magnitude(uint64_t value) const { return value & (sign() - 1); }
    uint64_t infinity() const { return sign() - (uint64_t{1} << fractionBits); }

    // Neighbouring numbers differ by one.
    __int128_t rank(uint64_t value) const {
        return (value & sign()) != 0 ? -__int128_t{magnitude(value)} : magnitude(value);
    }

    // Only floats and doubles have an absolute bound.
    double number(uint64_t value) const {
        float single = 0;
        double whole = 0;
        std::memcpy(&single, &value, sizeof(single));
        std::memcpy(&whole, &value, sizeof(whole));
        return bits == 64 ? whole : single;
    }

    bool areClose(uint64_t a, uint64_t b, const ErrorBound& bound) const {
        if (magnitude(a) > infinity() || magnitude(b) > infinity())
            return magnitude(a) > infinity() && magnitude(b) > infinity();
        const __int128_t distance = rank(a) - rank(b);
        return std::max(distance, -distance) <= bound.unitsInLastPlace ||
               std::fabs(number(a) - number(b)) < bound.absolute;
    }
};

FloatFormat formatOfResult(const std::string& form) {
    if (has(form, "bf16")) return {16, 7};
    if (has(form, "f16")) return {16, 10};
    return has(form, "f32") ? FloatFormat{32, 23} : FloatFormat{64, 52};
}

void expectClose(const std::string& form, const std::vector<uint64_t>& ours,
                 const std::vector<uint64_t>& recorded) {
    const FloatFormat format = formatOfResult(form);
    const ErrorBound& bound = boundFor(form);
    ASSERT_EQ(ours.size(), recorded.size()) << form;
    for (size_t index = 0; index < ours.size(); ++index) {
        for (int shift = 0; shift < 64; shift += format.bits) {
            EXPECT_TRUE(format.areClose(ours[index] >> shift, recorded[index] >> shift, bound))
                << form << " gives " << std::hex << ours[index] << ", and the GPU gave "
                << recorded[index];
        }
    }
}

TEST(InstructionForms, GiveWhatTheGpuGave) {
    const std::string folder = PRIMER_SOURCE_DIR "/tests/emulator/forms/";
    const StudentProgram program;
    program.write("forms.cu", support::run(commandFor({"write_forms"})).out);
    const support::Outcome outcome =
        program.buildAndRun({"-arch=sm_90", "-I" + folder, "forms.cu"});
    ASSERT_EQ(outcome.code, 0) << outcome.err;

    const FormResults ours = readFormResults(outcome.out);
    const FormResults recorded = readFormResults(app::readFile(folder + "h200.txt", 1 << 20));
    EXPECT_EQ(ours.size(), recorded.size());
    for (const auto& [form, values] : ours) {
        const auto found = recorded.find(form);
        if (found == recorded.end()) {
            ADD_FAILURE() << form << " has not been recorded on a GPU";
        } else if (values.size() == 1) {
            EXPECT_EQ(values, found->second) << form;
        } else {
            expectClose(form, values, found->second);
        }
    }
}

TEST(InstructionForms, ThatTheTableLacksAreRefusedByName) {
    const StudentProgram program;
    program.write("a.cu", R"(__global__ void k(int* p) {
        asm volatile("mad.hi.sat.s32 %0, %0, %0, %0;" : "+r"(*p));
        asm volatile("add.s16x2 %0, %0, %0;" : "+r"(*p));
        asm volatile("@undeclared exit;");
    })");
    const support::Outcome built = program.cpuNvcc({"-c", "a.cu"});
    EXPECT_EQ(built.code, 1);
    EXPECT_TRUE(has(built.err, "does not support the PTX instruction mad.hi.sat.s32"));
    EXPECT_TRUE(has(built.err, "add.s16x2 needs -arch=sm_90"));
    EXPECT_TRUE(has(built.err, "@ needs a register"));
}

TEST(InstructionForms, OfTensorCoresWarnOnlyOfOverflowsAndNansThatTheyMake) {
    const StudentProgram program(R"(#include <mma.h>
    using namespace nvcuda::wmma;
    __global__ void k(float left, float right, half* out) {
        fragment<matrix_a, 16, 16, 16, half, row_major> a;
        fragment<matrix_b, 16, 16, 16, half, row_major> b;
        fragment<accumulator, 16, 16, 16, half> c;
        fill_fragment(a, left), fill_fragment(b, right), fill_fragment(c, 0);
        mma_sync(c, a, b, c);
        out[threadIdx.x] = c.x[0];
    }
    int main(int, char** words) {
        half* out;
        cudaMalloc(&out, 64);
        k<<<1, 32>>>(atof(words[1]), atof(words[2]), out);
        return cudaFree(out);
    })",
                                 {"--check"});
    const auto warningFor = [&](const char* left, const char* right) {
        return program.run({"./a.out", left, right}).err;
    };
    EXPECT_TRUE(has(warningFor("64", "64"), "a.cu:8: warning: result too large for a half"));
    EXPECT_TRUE(has(warningFor("inf", "0"), "a.cu:8: warning: NaN"));
    for (const char* harmless : {"63", "inf", "nan"}) EXPECT_EQ(warningFor(harmless, "64"), "");
}

}  // namespace
}  // namespace primer::test
