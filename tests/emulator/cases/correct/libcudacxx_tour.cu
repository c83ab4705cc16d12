// libcu++: barriers, pipelines, atomics, views and the standard library's types in kernels.
// Lint: plain clang cannot compile this file.
#include <cooperative_groups.h>

#include <cstdio>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/array>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/mdspan>
#include <cuda/std/span>
#include <cuda/stream_ref>

#pragma nv_diag_suppress static_var_with_dynamic_init

constexpr int kThreads = 128;
constexpr int kRows = 5;
constexpr int kStages = 2;

using Table = cuda::std::mdspan<int, cuda::std::dextents<int, 2>>;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void fill(Table table) {
    table(blockIdx.x, threadIdx.x) = 1000 * blockIdx.x + threadIdx.x;
}

// The barrier orders the threads' own writes, and the copy that is tied to it.
__global__ void reverseWithBarrier(const int* in, cuda::std::span<int> out) {
    __shared__ Barrier written;
    __shared__ int copied[kThreads], squares[kThreads];
    const auto block = cooperative_groups::this_thread_block();
    if (threadIdx.x == 0) init(&written, kThreads);
    block.sync();
    cuda::memcpy_async(block, copied, in, sizeof(copied), written);
    squares[threadIdx.x] = threadIdx.x * threadIdx.x;
    written.wait(written.arrive());
    out[threadIdx.x] = copied[kThreads - 1 - threadIdx.x] + squares[kThreads - 1 - threadIdx.x];
}

__global__ void sumRowsInStages(const int* in, int* out) {
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, kStages> state;
    alignas(16) __shared__ int rows[kStages][kThreads];
    const auto block = cooperative_groups::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &state);
    int sum = 0;
    for (int row = 0, fetched = 0; row < kRows; ++row) {
        for (; fetched < kRows && fetched < row + kStages; ++fetched) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, rows[fetched % kStages], in + fetched * kThreads,
                               cuda::aligned_size_t<16>(sizeof(rows[0])), pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum += rows[row % kStages][(threadIdx.x + 40) % kThreads];
        pipeline.consumer_release();
    }
    out[threadIdx.x] = sum;
}

// The last block to arrive reads what the others wrote.
__global__ void lastBlockSums(int* parts, int* arrived, int* total) {
    parts[blockIdx.x] = blockIdx.x + 1;
    cuda::atomic_ref<int, cuda::thread_scope_device> count(*arrived);
    if (count.fetch_add(1, cuda::memory_order_acq_rel) != gridDim.x - 1) return;
    *total = 0;
    for (unsigned block = 0; block < gridDim.x; ++block) *total += parts[block];
}

__global__ void standardTypes() {
    const cuda::std::array<cuda::std::complex<float>, 2> numbers{{{1, 2}, {3, -1}}};
    const auto product = numbers[threadIdx.x] * numbers[1];
    printf("%g%+gi, %g\n", product.real(), product.imag(),
           cuda::std::numeric_limits<float>::lowest());
}

void show(const char* name, cuda::std::span<int> values) {
    cuda::stream_ref(cudaStreamLegacy).sync();
    long sum = 0;
    for (size_t i = 0; i < values.size(); ++i) sum += (i + 1) * values[i];
    printf("%s: checksum %ld\n", name, sum);
}

int main() {
    int *cells, *results;
    cudaMallocManaged(&cells, kRows * kThreads * sizeof(int));
    cudaMallocManaged(&results, kThreads * sizeof(int));
    const cuda::std::span<int> out(results, kThreads);
    fill<<<kRows, kThreads>>>(Table(cells, kRows, kThreads));
    reverseWithBarrier<<<1, kThreads>>>(cells + kThreads, out);
    show("barrier", out);
    sumRowsInStages<<<1, kThreads>>>(cells, results);
    show("pipeline", out);
    results[1] = 0;
    lastBlockSums<<<20, 1>>>(cells, results + 1, results);
    show("atomic", out.first(1));
    standardTypes<<<1, 1>>>();
    cudaDeviceSynchronize();
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
    cudaFree(cells);
    cudaFree(results);
}
