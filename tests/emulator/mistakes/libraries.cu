// Mistakes that show inside CUB, Thrust and libcu++. The report must name the program's own line.
// Lint: plain clang cannot compile this file.
#include <cooperative_groups.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

#include <cub/block/block_load.cuh>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <string>

namespace cg = cooperative_groups;

// clang-format off
// The last warp is not full.
__global__ void sumTwice(int* out, bool skipsBarrier) {
    using Reduce = cub::BlockReduce<int, 100>;
    __shared__ Reduce::TempStorage storage;
    const int first = Reduce(storage).Sum(1);
    if (!skipsBarrier) __syncthreads();
    const int second = Reduce(storage).Sum(2);  // storageReused race-on-shared-memory
    if (threadIdx.x == 0) *out = first + second;
}

// The tile is only partly full.
__global__ void sortTile(int* keys, int count) {
    using Load = cub::BlockLoad<int, 64, 4, cub::BLOCK_LOAD_TRANSPOSE>;
    using Sort = cub::BlockMergeSort<int, 64, 4>;
    __shared__ Load::TempStorage loading;
    __shared__ Sort::TempStorage sorting;
    int items[4];
    Load(loading).Load(keys, items, count);  // pastTile out-of-bounds-global-read
    Sort(sorting).Sort(items, cuda::std::less<int>(), count, INT_MAX);
    if (threadIdx.x == 0) keys[0] = items[0];
}

// One warp fills a tile for the other, round after round.
__global__ void handOver(int* out, bool refillsEarly, bool skipsBarrier) {
    __shared__ cuda::barrier<cuda::thread_scope_block> full, empty;
    __shared__ int tile[32];
    if (threadIdx.x == 0) init(&full, 64), init(&empty, 64);
    if (!skipsBarrier) __syncthreads();
    for (int round = 0; round < 3; ++round) {
        if (threadIdx.x < 32) tile[threadIdx.x] = round;  // refilledEarly race-on-shared-memory
        full.arrive_and_wait();  // initNotAwaited mbarrier-used-before-init
        if (threadIdx.x >= 32) out[threadIdx.x] = tile[63 - threadIdx.x];
        if (!refillsEarly) empty.arrive_and_wait();
    }
}

__global__ void copyInStages(const int* in, int* out, bool skipsWait) {
    const cg::thread_block block = cg::this_thread_block();
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    __shared__ int tiles[2][64];
    auto pipeline = cuda::make_pipeline(block, &state);
    int sum = 0;
    for (int used = 0, fetched = 0; used < 3; ++used) {
        for (; fetched < 3 && fetched < used + 2; ++fetched) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % 2], in + 64 * fetched, sizeof(tiles[0]), pipeline);  // stageNotAwaited race-on-shared-memory
            pipeline.producer_commit();
        }
        if (!skipsWait) pipeline.consumer_wait();
        sum += tiles[used % 2][63 - threadIdx.x];
        pipeline.consumer_release();
    }
    out[threadIdx.x] = sum;
}

int main(int /*argc*/, char** argv) {
    const std::string mistake = argv[1];
    const auto is = [&](const char* name) { return mistake == name; };
    constexpr int kCount = 20000;
    thrust::device_vector<int> ones(kCount, 1), keys(200, 1);
    int* in = ones.data().get();
    int* out;
    cudaMalloc(&out, kCount * sizeof(int));

    sumTwice<<<1, 100>>>(out, is("storageReused"));
    sortTile<<<1, 64>>>(keys.data().get(), 200 + is("pastTile"));
    handOver<<<1, 64>>>(out, is("refilledEarly"), is("initNotAwaited"));
    copyInStages<<<1, 64>>>(in, out, is("stageNotAwaited"));

    void* scratch = nullptr;
    size_t bytes = 0;
    cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, kCount);
    cudaMalloc(&scratch, bytes);
    cub::DeviceScan::InclusiveSum(scratch, bytes, in, is("shortOutput") ? keys.data().get() : out, is("halfScanned") ? kCount / 2 : kCount);  // shortOutput out-of-bounds-global-write
    static int onHost[kCount];
    const int* sums = is("hostInput") ? onHost : out;
    const int total = thrust::reduce(thrust::device, sums, sums + kCount);  // halfScanned read-of-uninitialised-global-memory, hostInput host-pointer-used-in-a-kernel
    return total == kCount / 2 * (kCount + 1) ? 0 : 2;
}
// clang-format on

// stageNotAwaited says wait for the copy
// initNotAwaited says __syncthreads()
// shortOutput says a.cu:78, which holds 800 bytes
