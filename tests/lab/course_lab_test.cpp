// Labs as real courses set them: generated inputs, a check of their own, stages, hidden cases,
// answers of several files, streams and half precision.
#include "app/errors.hpp"
#include "desk.hpp"
#include "lab/marking/feedback.hpp"
#include "lab/marking/grader.hpp"

namespace primer::test {
namespace {

const std::string kSparseLab = R"({
  "schema": 1, "name": "sparse", "title": "A sparse matrix", "other_sources": ["product.cu"],
  "relative_tolerance": 1e-5,
  "arguments": [
    {"name": "rows", "type": "int"},
    {"name": "longestRow", "type": "int", "setting": true},
    {"name": "nonzeros", "type": "int", "generated": true},
    {"name": "rowStart", "type": "int", "use": "in", "generated": true},
    {"name": "columns", "type": "int", "use": "in", "shape": ["nonzeros"], "generated": true},
    {"name": "values", "type": "float", "use": "in", "shape": ["nonzeros"], "generated": true},
    {"name": "x", "type": "float", "use": "in", "shape": ["rows"], "random": [1, 4]},
    {"name": "y", "type": "float", "use": "out", "shape": ["rows"]},
    {"name": "count", "type": "int", "use": "out", "shape": [1]},
    {"name": "empty", "type": "int", "use": "out", "shape": ["rows"], "custom_check": true}
  ],
  "stages": [
    {"name": "Product", "function": "multiply",
     "arguments": ["rows", "rowStart", "columns", "values", "x", "y"]},
    {"name": "Empty rows", "function": "listEmpty",
     "arguments": ["rows", "rowStart", "count", "empty"]}
  ],
  "cases": [
    {"name": "a secret size", "stage": "Product", "points": 2, "hidden": true,
     "values": {"rows": 777, "longestRow": 9}, "at_most": {"launches": 1}},
    {"name": "short rows", "stage": "Product", "points": 3,
     "values": {"rows": [90, 99], "longestRow": 3}},
    {"name": "in any order", "stage": "Empty rows", "points": 5,
     "values": {"rows": 700, "longestRow": 2}}
  ]
})";

const std::string kSparseGenerator = R"(#include "lab.hpp"
void generate(primer::author::Arguments& arguments, primer::author::Random& random) {
    const int rows = arguments.value("rows");
    std::vector<double> rowStart{0}, columns, values;
    for (int row = 0; row < rows; ++row) {
        for (int left = random.whole(0, arguments.value("longestRow")); left > 0; --left) {
            columns.push_back(random.whole(0, rows - 1));
            values.push_back(random.uniform(0.001, 1));
        }
        rowStart.push_back(columns.size());
    }
    arguments.set("nonzeros", columns.size());
    arguments.set("rowStart", rowStart);
    arguments.set("columns", columns);
    arguments.set("values", values);
})";

const std::string kSparseCheck = R"(#include <algorithm>
#include "lab.hpp"
using primer::author::Arguments;
std::string check(const Arguments&, const Arguments& got, const Arguments& expected) {
    const auto listed = got.array("empty").begin();
    const bool isRight = std::is_permutation(listed, listed + int(got.value("count")),
                                             expected.array("empty").begin());
    return isRight ? "" : "These are not the empty rows.";
})";

const std::string kSparseReference = R"(
void multiply(int rows, const int* start, const int* columns, const float* values, const float* x,
              float* y) {
    for (int row = 0; row < rows; ++row) {
        double sum = 0;
        for (int i = start[row]; i < start[row + 1]; ++i) sum += double(values[i]) * x[columns[i]];
        y[row] = sum;
    }
}
void listEmpty(int rows, const int* start, int* count, int* empty) {
    *count = 0;
    for (int row = rows - 1; row >= 0; --row)
        if (start[row] == start[row + 1]) empty[(*count)++] = row;
})";

const std::string kSparseProduct = R"(#include "parts/row.cuh"
__global__ void byRows(int rows, const int* start, const int* columns, const float* values,
                       const float* x, float* y) {
    const int row = ownRow();
    if (row >= rows) return;
    float sum = 0;
    for (int i = start[row]; i < start[row + 1]; ++i) sum += values[i] * x[columns[i]];
    y[row] = sum;
}
void multiply(int rows, const int* start, const int* columns, const float* values, const float* x,
              float* y) {
    byRows<<<rows / 32 + 1, 32>>>(rows, start, columns, values, x, y);
})";

const std::string kSparseList = R"(#include "parts/row.cuh"
__global__ void append(int rows, const int* start, int* count, int* empty) {
    const int row = ownRow();
    if (row < rows && start[row] == start[row + 1]) empty[atomicAdd(count, 1)] = row;
}
void listEmpty(int rows, const int* start, int* count, int* empty) {
    cudaMemset(count, 0, sizeof(int));
    append<<<rows / 32 + 1, 32>>>(rows, start, count, empty);
})";

void writeSparseLab(const Desk& desk) {
    desk.write("lab/lab.json", kSparseLab);
    desk.write("lab/README.md", "# Sparse\n");
    desk.write("lab/hints.md", "## Rows\nGive each row a thread.\n");
    desk.write("lab/generate.cpp", kSparseGenerator);
    desk.write("lab/check.cpp", kSparseCheck);
    desk.write("lab/reference.cpp", kSparseReference);
    desk.write("lab/starter.cu", "");
    desk.write("lab/starter/parts/row.cuh",
               "__device__ inline int ownRow() { return blockIdx.x * 32 + threadIdx.x; }");
    desk.write("lab/solution.cu", kSparseList);
    desk.write("lab/solution/product.cu", kSparseProduct);
}

TEST(GradingACourseLab, OfSparseMatrices) {
    const Desk desk;
    writeSparseLab(desk);
    const lab::Lab sparse = lab::loadLab(desk / "lab");
    const lab::Grader grader(sparse, {5});
    const lab::Marks solution = grader.mark(lab::readAnswer(sparse, desk / "lab/solution.cu"), 1);
    EXPECT_EQ(solution.score(), 10) << lab::feedbackText(solution);

    // The student has one stage wrong, and has not begun the other.
    ASSERT_TRUE(exits(desk.lab({"start", "lab", "handout"}), 0));
    EXPECT_EQ(desk.run({"grep", "-rlE", "secret|777|byRows", "handout"}).out, "");
    EXPECT_TRUE(has(desk.read("handout/README.md"), "hidden case 1 | 2 | at most 1 kernel"));
    desk.write("handout/sparse.cu", edited(kSparseList, "] = row;", "] = row + 1;"));
    const app::Json check = desk.json({"check", "handout", "--no-gpu", "--seed", "5"});
    ASSERT_EQ(check["results"].size(), 2U) << check.dump(2);
    EXPECT_EQ(check["withheld_points"], 2);
    EXPECT_EQ(check["results"][0]["sizes"], solution.cases[1].sizes);
    EXPECT_EQ(check["results"][0]["diagnosis"], "function-missing");
    EXPECT_TRUE(has(check["results"][0]["error"], "The lab also links product.cu"));
    EXPECT_TRUE(has(check["results"][1]["error"], "These are not the empty rows."));
}

std::string complaintAboutSparseLab(const std::string& file, const std::string& part,
                                    const std::string& replacement) {
    const Desk desk;
    writeSparseLab(desk);
    desk.write(file, edited(desk.read(file), part, replacement));
    try {
        const lab::Lab sparse = lab::loadLab(desk / "lab");
        const lab::Sandbox sandbox(lab::Isolation::None, {});
        const lab::AuthorsProgram generator(sandbox, sparse, lab::kGeneratorFile);
        lab::drawProblem(sparse, 0, 1, &generator);
    } catch (const app::UsageError& error) {
        return error.what();
    }
    return "none";
}

TEST(CourseLabFormat, NamesTheFault) {
    const auto about = [](const char* part, const char* replacement) {
        return complaintAboutSparseLab("lab/lab.json", part, replacement);
    };
    EXPECT_TRUE(has(about(R"("stage": "Empty rows")", R"("stage": "Empty")"),
                    "one of: Product, Empty rows"));
    EXPECT_TRUE(
        has(about(R"("stage": "Empty rows")", R"("stage": "Product")"), "none for the stage"));
    EXPECT_TRUE(has(about(R"(, "count", "empty"])", "]"), "stages[1].arguments needs one"));
    EXPECT_TRUE(has(about("listEmpty", "multiply"), "but other arguments"));
    EXPECT_TRUE(has(about("product.cu", "../product.cu"), "with no folder"));
    EXPECT_TRUE(has(about(R"("hidden": true)", R"("hidden": "yes")"), "true or false"));
    EXPECT_TRUE(has(complaintAboutSparseLab("lab/generate.cpp", R"("nonzeros", columns.size())",
                                            R"("nonzeros", 3)"),
                    "elements, where lab.json asks for 3"));
}

TEST(GradingACourseLab, OfStreamsAndTensorCores) {
    const Desk desk;
    desk.write("lab.json", R"({
      "schema": 1, "name": "squares", "title": "Square some tiles", "function": "square",
      "arguments": [
        {"name": "n", "type": "int"},
        {"name": "in", "type": "half", "use": "in", "shape": ["n", 16, 16], "random": [-2, 2],
         "memory": "pinned"},
        {"name": "out", "type": "float", "use": "out", "shape": ["n", 16, 16], "memory": "pinned"}
      ],
      "cases": [
        {"name": "tensor cores", "points": 1, "values": {"n": 4},
         "at_least": {"tensor_core_products": 4}, "at_most": {"allocated_bytes": 3072}},
        {"name": "overlap", "points": 1, "values": {"n": 4},
         "at_least": {"streams": 2, "overlapping_copies": 4}},
        {"name": "waits", "points": 1, "values": {"n": 4}, "at_most": {"unfinished_operations": 0}}
      ]})");
    desk.write("reference.cpp", R"(#include <cuda_fp16.h>
        void square(int n, const half* in, float* out) {
            for (int i = 0; i < n * 256; ++i) {
                out[i] = 0;
                for (int k = 0; k < 16; ++k)
                    out[i] += __half2float(in[i / 16 * 16 + k]) *
                              __half2float(in[i / 256 * 256 + k * 16 + i % 16]);
            }
        })");
    const std::string pipeline = R"(#include <mma.h>
        using namespace nvcuda::wmma;
        __global__ void squareTile(const half* in, float* out) {
            fragment<matrix_a, 16, 16, 16, half, row_major> a;
            fragment<matrix_b, 16, 16, 16, half, row_major> b;
            fragment<accumulator, 16, 16, 16, float> c;
            fill_fragment(c, 0.0f);
            load_matrix_sync(a, in, 16);
            load_matrix_sync(b, in, 16);
            mma_sync(c, a, b, c);
            store_matrix_sync(out, c, 16, mem_row_major);
        }
        void square(int n, const half* in, float* out) {
            cudaStream_t streams[2];
            half* tiles[2];
            float* squares[2];
            for (int s = 0; s < 2; ++s) {
                cudaStreamCreate(&streams[s]);
                cudaMalloc(&tiles[s], 512);
                cudaMalloc(&squares[s], 1024);
            }
            for (int i = 0; i < n; ++i) {
                const int s = i % 2;
                cudaMemcpyAsync(tiles[s], in + i * 256, 512, cudaMemcpyDefault, streams[s]);
                squareTile<<<1, 32, 0, streams[s]>>>(tiles[s], squares[s]);
                cudaMemcpyAsync(out + i * 256, squares[s], 1024, cudaMemcpyDefault, streams[s]);
            }
            cudaDeviceSynchronize();
        })";
    const lab::Grader grader(lab::loadLab(desk / ""), {1});
    const lab::Marks right = grader.mark({pipeline}, 1);
    EXPECT_TRUE(right.areFull()) << lab::feedbackText(right);

    // Two streams, but each step waits for the last, and the final one is not waited for.
    const std::string serial = edited(edited(pipeline, "cudaDeviceSynchronize();", ""),
                                      "const int s", "cudaDeviceSynchronize(); const int s");
    EXPECT_EQ(lab::diagnosesOf(grader.mark({serial}, 1)),
              (Arguments{"too-few-overlapping-copies", "too-many-unfinished-operations"}));
}

template <typename Format>
void expectEveryValueToSurvive() {
    for (unsigned bits = 0; bits < 0x10000; ++bits) {
        const auto word = static_cast<uint16_t>(bits);
        const double value = Format::load(reinterpret_cast<const char*>(&word));
        uint16_t again = 0;
        Format::store(value, reinterpret_cast<char*>(&again));
        ASSERT_TRUE(std::isnan(value) || again == word) << bits;
    }
}

TEST(NarrowFloatArguments, RoundAsIeee754Does) {
    expectEveryValueToSurvive<lab::Half>();
    expectEveryValueToSurvive<lab::BrainFloat>();
    const lab::ElementType& half = lab::kElementTypes[7];
    EXPECT_EQ(half.rounded(0.1), 0.0999755859375);
    EXPECT_EQ(half.rounded(2049), 2048);
    EXPECT_EQ(half.rounded(2051), 2052);
    EXPECT_EQ(half.rounded(65519), 65504);
    EXPECT_EQ(half.rounded(65520), HUGE_VAL);
    EXPECT_EQ(half.rounded(4e-8), 0x1p-24);
    EXPECT_EQ(lab::kElementTypes[8].rounded(3.14159), 3.140625);
}

}  // namespace
}  // namespace primer::test
