// Wrong answers to the later labs that are right on most inputs. Some case must catch each.
#include "marker.hpp"

namespace primer::test {
namespace {

TEST(GradingNearMisses, OfASoftmaxWithAnotherMaximum) {
    const Marker softmax("softmax");
    // It subtracts `shift` from each score.
    const auto subtracting = [](const std::string& shift) {
        return R"(
            __global__ void softmaxRows(int columns, float temperature, const int* lengths,
                                        const float* scores, float* weights) {
                const float* in = scores + blockIdx.x * columns;
                const int length = lengths[blockIdx.x];
                float maximum = in[0], sum = 0;
                for (int i = threadIdx.x; i < length; i += 32) maximum = fmaxf(maximum, in[i]);
                for (int d = 16; d > 0; d /= 2)
                    maximum = fmaxf(maximum, __shfl_xor_sync(~0U, maximum, d));
                const float shift = )" +
               shift + R"(;
                for (int i = threadIdx.x; i < length; i += 32)
                    sum += expf(in[i] / temperature - shift);
                for (int d = 16; d > 0; d /= 2) sum += __shfl_xor_sync(~0U, sum, d);
                for (int i = threadIdx.x; i < columns; i += 32)
                    weights[blockIdx.x * columns + i] =
                        i < length ? expf(in[i] / temperature - shift) / sum : 0;
            }
            void paddedSoftmax(int rows, int columns, float temperature, const int* lengths,
                               const float* scores, float* weights) {
                softmaxRows<<<rows, 32>>>(columns, temperature, lengths, scores, weights);
            })";
    };
    EXPECT_EQ(softmax.mark(subtracting("maximum / temperature")).score(), 6);  // three passes
    EXPECT_TRUE(softmax.gives(subtracting("maximum"), 4, "not-a-number"));
    EXPECT_TRUE(softmax.gives(subtracting("in[0] / temperature"), 4, "not-a-number"));
}

TEST(GradingNearMisses, OfAttentionWithAnotherMaximum) {
    const Marker attention("attention");
    EXPECT_TRUE(attention.gives(attention.solutionWith("-FLT_MAX", "0"), 8, "not-a-number"));
    EXPECT_TRUE(attention.gives(
        attention.solutionWith("fmaxf(maximum, score)", "sumOfWeights == 0 ? score : maximum"), 6,
        "not-a-number"));
}

TEST(GradingNearMisses, OfASortThatScansOnlyAWarpOfTiles) {
    const Marker sort("radixSort");
    EXPECT_TRUE(
        sort.gives(sort.solutionWith("t < tiles ? zeros[t]", "t < min(tiles, 32) ? zeros[t]"), 7,
                   "race-on-global-memory, in One pass: many tiles"));
}

TEST(GradingNearMisses, OfASparseProductThatStopsAtTheLargestBlock) {
    const Marker spmv("spmv");
    EXPECT_TRUE(spmv.gives(
        spmv.solutionWith("rowStart[row + 1];", "min(rowStart[row + 1], rowStart[row] + 1024);"), 8,
        "too-small"));
}

TEST(GradingNearMisses, OfWalksThatTakeStepsInFours) {
    const Marker walks("monteCarlo");
    EXPECT_TRUE(walks.gives(walks.solutionWith("step < steps", "step < steps / 4 * 4"), 3,
                            "where no walk of"));
}

TEST(GradingNearMisses, OfEpsilonOutsideTheSquareRoot) {
    const Marker norm("layerNorm");
    EXPECT_TRUE(norm.gives(
        norm.solutionWith("rsqrtf(variance + kEpsilon)", "1 / (sqrtf(variance) + kEpsilon)"), 9,
        "before the square root"));
}

TEST(GradingNearMisses, OfSumsInHalves) {
    const Marker layer("tensorTile");
    EXPECT_TRUE(
        layer.gives(layer.solutionWith("value = tile[row][column]",
                                       "value = __half2float(__float2half(tile[row][column]))"),
                    0, "a fragment of floats"));
}

TEST(GradingNearMisses, OfAPipelineThatBreaksTheHandoutsRules) {
    const Marker pipeline("pipeline");
    EXPECT_TRUE(pipeline.gives(pipeline.solutionWith("kChunks = 8", "kChunks = 3"), 7,
                               "fewer than four chunks"));
    const std::string copy =
        "cudaMemcpyAsync(deviceIn + first, in + first, bytes, cudaMemcpyHostToDevice, stream);";
    EXPECT_TRUE(pipeline.gives(pipeline.solutionWith(copy, copy + copy), 7,
                               "bytes copied from the host to the GPU is 245760"));
}

TEST(GradingNearMisses, OfAScanInFloatsOrByOneThread) {
    const Marker scan("scan");
    EXPECT_TRUE(scan.gives(scan.solutionWith("i < n ? in[i]", "i < n ? int(float(in[i]))"), 7,
                           "wrong-values, in Many tiles: more tiles than"));
    EXPECT_TRUE(scan.gives(
        scan.solutionWith("for (int distance = 1; distance < kThreads; distance *= 2) {", R"(
            __syncthreads();
            for (int j = 1; t == 0 && j < kThreads; ++j) best[j] = max(best[j], best[j - 1]);
            __syncthreads();
            for (int distance = 1; false;) {)"),
        8, "one-thread-does-too-much"));
}

}  // namespace
}  // namespace primer::test
