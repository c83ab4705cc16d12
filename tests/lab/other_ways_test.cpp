// Right answers to the later labs that are unlike their solutions. A limit must leave room for
// them.
#include "marker.hpp"

namespace primer::test {
namespace {

TEST(GradingOtherWays, OfAScanInLargeTilesWithTwoBuffers) {
    EXPECT_TRUE(Marker("scan").accepts(R"(
        #include <climits>
        __global__ void scanTiles(int n, const int* in, int* out, int* maxima) {
            __shared__ int best[2][1024];
            const int t = threadIdx.x, i = blockIdx.x * 1024 + t;
            int from = 0;
            best[0][t] = i < n ? in[i] : INT_MIN;
            for (int distance = 1; distance < 1024; distance *= 2, from = 1 - from) {
                __syncthreads();
                best[1 - from][t] = max(best[from][t], best[from][max(t - distance, 0)]);
            }
            if (i < n) out[i] = best[from][t];
            if (t == 1023 && maxima) maxima[blockIdx.x] = best[from][t];
        }
        __global__ void addEarlier(int n, const int* maxima, int* out) {
            const int i = blockIdx.x * 1024 + threadIdx.x;
            if (i < n && blockIdx.x > 0) out[i] = max(out[i], maxima[blockIdx.x - 1]);
        }
        void runningMaximum(int n, const int* in, int* out) {
            const int tiles = (n + 1023) / 1024;
            int* maxima;
            cudaMalloc(&maxima, tiles * sizeof(int));
            scanTiles<<<tiles, 1024>>>(n, in, out, maxima);
            scanTiles<<<1, 1024>>>(tiles, maxima, maxima, nullptr);
            addEarlier<<<tiles, 1024>>>(n, maxima, out);
        })"));
}

TEST(GradingOtherWays, OfASparseProductWithHalfAWarpPerRow) {
    EXPECT_TRUE(Marker("spmv").accepts(R"(
        __global__ void multiply(int rows, const int* rowStart, const int* columns,
                                 const float* values, const float* x, float* y) {
            const int row = blockIdx.x * 8 + threadIdx.y;
            const int first = row < rows ? rowStart[row] : 0, end = row < rows ? rowStart[row + 1] : 0;
            float sum = 0;
            for (int i = first + threadIdx.x; i < end; i += 16) sum += values[i] * x[columns[i]];
            for (int distance = 8; distance > 0; distance /= 2)
                sum += __shfl_down_sync(~0U, sum, distance, 16);
            if (threadIdx.x == 0 && row < rows) y[row] = sum;
        }
        void sparseMultiply(int rows, const int* rowStart, const int* columns, const float* values,
                            const float* x, float* y) {
            multiply<<<(rows + 7) / 8, dim3(16, 8)>>>(rows, rowStart, columns, values, x, y);
        })"));
}

TEST(GradingOtherWays, OfAGridFarLargerThanTheData) {
    const Desk desk;
    writeQuickLab(desk);
    lab::Lab quick = lab::loadLab(desk / "quick");
    quick.seconds = 0.2;  // far too little for 16 million threads, even idle ones
    const lab::Marks marks =
        lab::Grader(quick, {1}).mark({edited(saxpyFile(), "<<<blocks,", "<<<65535,")}, 1);
    EXPECT_TRUE(marks.areFull()) << lab::feedbackText(marks);
}

TEST(GradingOtherWays, OfAPipelineWithAStreamForEachStep) {
    EXPECT_TRUE(Marker("pipeline").accepts(R"(
        __global__ void subtract(int first, int end, const float* in, float* out) {
            const int i = first + blockIdx.x * blockDim.x + threadIdx.x;
            if (i < end) out[i] = i > 0 ? in[i] - in[i - 1] : in[0];
        }
        void differences(int n, const float* in, float* out) {
            float* both;
            cudaMalloc(&both, 2 * n * sizeof(float));
            cudaStream_t up, work, down;
            for (cudaStream_t* stream : {&up, &work, &down})
                cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
            cudaEvent_t done;
            cudaEventCreate(&done);
            for (int first = 0, chunk = (n + 3) / 4; first < n; first += chunk) {
                const int size = min(chunk, n - first), bytes = size * sizeof(float);
                cudaMemcpyAsync(both + first, in + first, bytes, cudaMemcpyDefault, up);
                cudaEventRecord(done, up);
                cudaStreamWaitEvent(work, done, 0);
                subtract<<<size / 128 + 1, 128, 0, work>>>(first, first + size, both, both + n);
                cudaEventRecord(done, work);
                cudaStreamWaitEvent(down, done, 0);
                cudaMemcpyAsync(out + first, both + n + first, bytes, cudaMemcpyDefault, down);
            }
            cudaStreamSynchronize(down);
            cudaFree(both);
            cudaEventDestroy(done);
            for (cudaStream_t stream : {up, work, down}) cudaStreamDestroy(stream);
        })"));
}

TEST(GradingOtherWays, OfASoftmaxWithABlockPerRow) {
    EXPECT_TRUE(Marker("softmax").accepts(R"(
        __global__ void softmax(int columns, float heat, const int* lengths, const float* x, float* y) {
            __shared__ float maxima[256], sums[256];
            const int row = blockIdx.x, t = threadIdx.x;
            float maximum = -1e30F, sum = 0;
            const auto add = [&](float otherMaximum, float otherSum) {
                const float higher = fmaxf(maximum, otherMaximum);
                sum = sum * __expf((maximum - higher) / heat) +
                      otherSum * __expf((otherMaximum - higher) / heat);
                maximum = higher;
            };
            for (int i = t; i < lengths[row]; i += 256) add(x[row * columns + i], 1);
            for (int half = 256; half > 0; half /= 2) {
                if (t < half && half < 256) add(maxima[t + half], sums[t + half]);
                if (t < half) maxima[t] = maximum, sums[t] = sum;
                __syncthreads();
            }
            for (int i = t, at = row * columns + t; i < columns; i += 256, at += 256)
                y[at] = i < lengths[row] ? expf((x[at] - maxima[0]) / heat) / sums[0] : 0;
        }
        void paddedSoftmax(int rows, int columns, float temperature, const int* lengths,
                           const float* scores, float* weights) {
            softmax<<<rows, 256>>>(columns, temperature, lengths, scores, weights);
        })"));
}

TEST(GradingOtherWays, OfALayerNormWithAWarpPerRow) {
    const Marker layerNorm("layerNorm");
    EXPECT_TRUE(layerNorm.accepts(layerNorm.solutionWith("kThreads = 128", "kThreads = 32")));
}

TEST(GradingOtherWays, OfADenseLayerThatStartsFromTheBias) {
    EXPECT_TRUE(Marker("tensorTile").accepts(R"(
        #include <mma.h>
        using namespace nvcuda::wmma;
        __global__ void layer(int inputs, int outputs, const half* x, const half* weights,
                              const float* bias, float* y) {
            __shared__ __align__(32) float biases[256];
            const int top = blockIdx.y * 16, left = blockIdx.x * 16;
            for (int i = threadIdx.x; i < 256; i += 32) biases[i] = bias[left + i % 16];
            __syncthreads();
            fragment<matrix_a, 16, 16, 16, half, row_major> a;
            fragment<matrix_b, 16, 16, 16, half, col_major> b;
            fragment<accumulator, 16, 16, 16, float> sums;
            load_matrix_sync(sums, biases, 16, mem_row_major);
            for (int i = 0; i < inputs; i += 16) {
                load_matrix_sync(a, x + top * inputs + i, inputs);
                load_matrix_sync(b, weights + left * inputs + i, inputs);
                mma_sync(sums, a, b, sums);
            }
            for (int i = 0; i < sums.num_elements; ++i) sums.x[i] = fmaxf(sums.x[i], 0);
            store_matrix_sync(y + top * outputs + left, sums, outputs, mem_row_major);
        }
        void denseLayer(int rows, int inputs, int outputs, const half* x, const half* weights,
                        const float* bias, float* y) {
            layer<<<dim3(outputs / 16, rows / 16), 32>>>(inputs, outputs, x, weights, bias, y);
        })"));
}

TEST(GradingOtherWays, OfAttentionInTwoPassesWithAThreadPerQuery) {
    EXPECT_TRUE(Marker("attention").accepts(R"(
        __device__ float scoreOf(const float* query, const float* key) {
            float sum = 0;
            for (int i = 0; i < 32; ++i) sum += query[i] * key[i];
            return sum / sqrtf(32);
        }
        __global__ void attend(int length, int window, const float* q, const float* k,
                               const float* v, float* out) {
            const int query = blockIdx.x * 64 + threadIdx.x, first = max(0, query - window + 1);
            if (query >= length) return;
            float maximum = -1e30F, total = 0, sums[32] = {};
            for (int key = first; key <= query; ++key)
                maximum = fmaxf(maximum, scoreOf(q + query * 32, k + key * 32));
            for (int key = first; key <= query; ++key) {
                const float weight = expf(scoreOf(q + query * 32, k + key * 32) - maximum);
                total += weight;
                for (int i = 0; i < 32; ++i) sums[i] += weight * v[key * 32 + i];
            }
            for (int i = 0; i < 32; ++i) out[query * 32 + i] = sums[i] / total;
        }
        void windowAttention(int length, int window, const float* q, const float* k, const float* v,
                             float* out) {
            attend<<<(length + 63) / 64, 64>>>(length, window, q, k, v, out);
        })"));
}

TEST(GradingThePipelineLab, TellsEachTechniqueFromItsLookalike) {
    const lab::Lab pipeline = lab::loadLab(kLabs / "mmaPipeline");
    const lab::Grader grader(pipeline, {1});
    const lab::Answer solution = lab::readAnswer(pipeline, pipeline.folder / "solution.cu");
    const auto diagnose = [&](const std::string& source) {
        return lab::diagnosesOf(grader.mark({source, solution.otherFiles}, 1));
    };

    // CUDA's own functions for cp.async, with room for only two K tiles.
    std::string other = "#include <cuda_pipeline.h>\n" + solution.source;
    other = edited(other, "kStages = 3", "kStages = 2");
    other = edited(other, "cpAsync(place + pass * kThreads / 4 * BK, matrix + offset)",
                   "__pipeline_memcpy_async(chunkAt(tile, row, chunk), matrix + offset, 16)");
    other = edited(other, "cpAsyncCommitGroup()", "__pipeline_commit()");
    other = edited(other, "cpAsyncWaitGroup<kStages - 2>()", "__pipeline_wait_prior(0)");
    EXPECT_EQ(diagnose(other), Arguments{});

    // The copies end at an mbarrier for each stage. The second waits for the copy that it began
    // last.
    std::string awaited = "#include <cuda/barrier>\n" +
                          edited(other, "const int tiles = k / BK;", R"(const int tiles = k / BK;
        __shared__ cuda::barrier<cuda::thread_scope_block> full[2];
        if (threadIdx.x < 2) init(&full[threadIdx.x], kThreads);
        __syncthreads();)");
    awaited =
        edited(awaited, "__pipeline_commit()",
               R"(if (tile < tiles) asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(
        (unsigned)__cvta_generic_to_shared(&full[tile % 2])) : "memory"))");
    const std::string wait = "__pipeline_wait_prior(0)";
    EXPECT_EQ(diagnose(edited(awaited, wait, "full[tile % 2].arrive_and_wait()")), Arguments{});
    awaited = edited(awaited, wait, "if (tile == 0) full[0].arrive_and_wait()");
    awaited = edited(awaited, "const int stage =",
                     "if (tile + 1 < tiles) full[~tile & 1].arrive_and_wait(); const int stage =");
    EXPECT_EQ(diagnose(awaited), Arguments{"too-few-overlapped-products"});

    // Padding in place of the swizzle, and ordinary loads in place of cp.async.
    other = edited(other, "row * BK + (chunk ^ (row / 2 % 4)) * 8", "row * 40 + chunk * 8");
    other = lab::replaced(other, "[kSide * BK]", "[kSide * 40]");
    other = lab::replaced(other, "16 * i * BK", "16 * i * 40");
    other = edited(other, "__pipeline_memcpy_async(chunkAt(tile, row, chunk), matrix + offset, 16)",
                   "*(uint4*)chunkAt(tile, row, chunk) = *(const uint4*)(matrix + offset)");
    EXPECT_EQ(diagnose(other),
              (Arguments{"too-many-global-loads", "too-many-unused-shared-bytes"}));

    const std::string byWmma = R"(#include <mma.h>
        using namespace nvcuda::wmma;
        __global__ void tile(int m, int n, int k, const half* a, const half* b, float* c) {
            __shared__ __align__(32) half rows[2][256];
            __shared__ __align__(32) float sums[256];
            fragment<matrix_a, 16, 16, 16, half, row_major> x;
            fragment<matrix_b, 16, 16, 16, half, col_major> y;
            fragment<accumulator, 16, 16, 16, float> z;
            fill_fragment(z, 0.0f);
            const int top = blockIdx.y * 16, left = blockIdx.x * 16;
            for (int start = 0; start < k; start += 16) {
                for (int i = threadIdx.x; i < 256; i += 32) {
                    rows[0][i] = a[min(top + i / 16, m - 1) * k + start + i % 16];
                    rows[1][i] = b[min(left + i / 16, n - 1) * k + start + i % 16];
                }
                __syncwarp();
                load_matrix_sync(x, rows[0], 16);
                load_matrix_sync(y, rows[1], 16);
                mma_sync(z, x, y, z);
                __syncwarp();
            }
            store_matrix_sync(sums, z, 16, mem_row_major);
            __syncwarp();
            for (int i = threadIdx.x; i < 256; i += 32)
                if (top + i / 16 < m && left + i % 16 < n) c[(top + i / 16) * n + left + i % 16] = sums[i];
        }
        void multiplyByTranspose(int m, int n, int k, const half* a, const half* b, float* c) {
            tile<<<dim3((n + 15) / 16, (m + 15) / 16), 32>>>(m, n, k, a, b, c);
        })";
    EXPECT_EQ(grader.firstFinding({byWmma}).value_or(lab::Finding{}).diagnosis,
              "too-many-wmma-calls");
}

}  // namespace
}  // namespace primer::test
