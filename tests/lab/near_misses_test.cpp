// Wrong answers that are right on most inputs, or that break a rule of their handout. Some case
// must catch each.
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
    EXPECT_TRUE(softmax.gives(subtracting("maximum"), 5, "not-a-number"));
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
                   "race-on-global-memory, in One pass: the most keys"));
}

TEST(GradingNearMisses, OfASparseProductThatStopsAtTheLargestBlock) {
    const Marker spmv("spmv");
    EXPECT_TRUE(spmv.gives(
        spmv.solutionWith("rowStart[row + 1];", "min(rowStart[row + 1], rowStart[row] + 1024);"), 8,
        "too-small"));
}

TEST(GradingNearMisses, OfWalksThatTakeStepsInFours) {
    const Marker walks("monteCarlo");
    EXPECT_TRUE(walks.gives(walks.solutionWith("step < steps", "step < steps / 4 * 4"), 2,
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
    EXPECT_TRUE(pipeline.gives(pipeline.solutionWith("kChunks = 8", "kChunks = 3"), 8,
                               "fewer than four chunks"));
    const std::string copy =
        "cudaMemcpyAsync(deviceIn + first, in + first, bytes, cudaMemcpyHostToDevice, stream);";
    EXPECT_TRUE(pipeline.gives(pipeline.solutionWith(copy, copy + copy), 8,
                               "bytes copied from the host to the GPU is 245760"));
    EXPECT_TRUE(pipeline.gives(pipeline.solutionWith("cudaStreamDestroy(stream)", "(void)stream"),
                               7, "streams and events left undestroyed is 3"));

    // Each copy to the GPU waits for the kernel before it, so only the copies back overlap.
    const std::string copyBack = "cudaMemcpyAsync(out";
    EXPECT_TRUE(pipeline.gives(
        edited(
            pipeline.solutionWith(
                copy, "if (chunk > 0) cudaStreamWaitEvent(stream, arrived[chunk - 1], 0);" + copy),
            copyBack, "cudaEventRecord(arrived[chunk], stream);" + copyBack),
        2, "too-few-overlapping-copies-to-device"));
}

TEST(GradingNearMisses, OfWalksThatDoNotFollowTheSeed) {
    const Marker walks("monteCarlo");
    EXPECT_TRUE(walks.gives(walks.solutionWith("init(seed,", "init(42,"), 8, "Another seed gives"));
    EXPECT_TRUE(
        walks.gives(walks.solutionWith("upChance, seed, positions", "upChance, getpid(), positions",
                                       "#include <unistd.h>\n"),
                    8, "The same seed gives another"));
}

TEST(GradingNearMisses, OfOneBlockAtATime) {
    const Marker dot("dotProduct");
    EXPECT_TRUE(dot.gives(
        dot.solutionWith(
            "multiplyAndAdd<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, x, y, result);",
            "for (int i = 0; i < n; i += kThreads) multiplyAndAdd<<<1, kThreads>>>(n - i, x + i, y "
            "+ i, result);"),
        8, "the busiest block handles 100%"));
}

TEST(GradingNearMisses, OfAStencilWhoseIdleThreadsSkipTheBarrier) {
    const Marker stencil("stencil");
    EXPECT_TRUE(stencil.gives(
        stencil.solutionWith("__syncthreads();", "if (i >= n) return; __syncthreads();"), 2,
        "too-many-missed-barriers"));
}

TEST(GradingNearMisses, OfARoundTripInManagedMemory) {
    const Marker roundTrip("roundTrip");
    EXPECT_TRUE(roundTrip.gives(
        roundTrip.solutionWith("cudaMalloc(&deviceSquares", "cudaMallocManaged(&deviceSquares"), 4,
        "too-many-managed-bytes"));
}

TEST(GradingNearMisses, OfTotalsInATileOfFloats) {
    const Marker totals("coalescing");
    EXPECT_TRUE(totals.gives(totals.solutionWith("__shared__ int", "__shared__ float"), 9,
                             "in long rows of large values"));
}

TEST(GradingNearMisses, OfAScanWithAQuadraticLoopOrALowNumberForNothing) {
    const Marker scan("scan");
    EXPECT_TRUE(scan.gives(scan.solutionWith(": INT_MIN", ": -1000000000"), 8, "too-large"));
    EXPECT_TRUE(scan.gives(
        scan.solutionWith("for (int distance = 1; distance < kThreads; distance *= 2) {", R"(
            __syncthreads();
            int own = INT_MIN;
            for (int j = 0; j <= t; ++j) own = max(own, best[j]);
            __syncthreads();
            best[t] = own;
            for (int distance = 1; false;) {)"),
        5, "too-many-shared-accesses"));
}

TEST(GradingNearMisses, OfAScanInFloatsOrByOneThread) {
    const Marker scan("scan");
    EXPECT_TRUE(scan.gives(scan.solutionWith("i < n ? in[i]", "i < n ? int(float(in[i]))"), 5,
                           "in One tile: the lowest ints"));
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
