// Flags: -gencode=arch=compute_90a,code=sm_90a -lcuda
// libcu++'s barriers and copies, which use Hopper's instructions when they can.
// Lint: plain clang cannot compile this file.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/ptx>

#include "digest.cuh"

// clang-format off
namespace cg = cooperative_groups;
namespace ptx = cuda::ptx;
namespace experimental = cuda::device::experimental;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void copies(Table table, const uint32_t* in) {
    __shared__ __align__(16) uint32_t tiles[2][64];
    __shared__ Barrier barrier;
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    const cg::thread_block block = cg::this_thread_block();
    const uint32_t i = threadIdx.x;
    if (i == 0) init(&barrier, 64), ptx::fence_proxy_async(ptx::space_shared);
    block.sync();
    for (int round = 0; round < 3; ++round) {
        cuda::memcpy_async(block, tiles[0], in + 64 * round, cuda::aligned_size_t<16>(256), barrier);
        cuda::memcpy_async(&tiles[1][i], in + i + round, sizeof(uint32_t), barrier);
        barrier.arrive_and_wait();
        ROW(tiles[0][63 - i] + tiles[1][63 - i]);
        block.sync();
    }
    if (i == 0) cuda::device::memcpy_async_tx(tiles[0], in + 4, cuda::aligned_size_t<16>(256), barrier);
    barrier.wait(cuda::device::barrier_arrive_tx(barrier, 1, i == 0 ? 256 : 0));
    ROW(tiles[0][i]);

    auto pipeline = cuda::make_pipeline(block, &state);
    for (int round = 0; round < 5; ++round) {
        if (round < 4) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[round % 2], in + 32 * round, cuda::aligned_size_t<16>(256), pipeline);
            pipeline.producer_commit();
        }
        if (round == 0) continue;
        pipeline.consumer_wait();
        ROW(tiles[(round - 1) % 2][63 - i]);
        pipeline.consumer_release();
    }
}

// Two blocks get one box by multicast. Each adds its rank, and stores the box in a place of its own.
__global__ void __cluster_dims__(2, 1, 1) boxes(const __grid_constant__ CUtensorMap map) {
    __shared__ __align__(128) uint32_t box[4][16];
    __shared__ Barrier barrier;
    const cg::cluster_group cluster = cg::this_cluster();
    const int i = threadIdx.x, rank = ptx::get_sreg_cluster_ctarank();
    if (i == 0) init(&barrier, 65), ptx::fence_mbarrier_init(ptx::sem_release, ptx::scope_cluster);
    cluster.sync();
    const int32_t corner[] = {4, 1};
    if (i == 0 && rank == 1)
        ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, box, &map, corner, cuda::device::barrier_native_handle(barrier), uint16_t{3});
    if (i == 1) ptx::mbarrier_arrive(ptx::sem_release, ptx::scope_cluster, ptx::space_cluster, cluster.map_shared_rank(cuda::device::barrier_native_handle(barrier), 1 - rank));
    barrier.wait(i == 0 ? cuda::device::barrier_arrive_tx(barrier, 1, sizeof(box)) : barrier.arrive());
    box[i / 16][i % 16] += rank;
    experimental::fence_proxy_async_shared_cta();
    cluster.sync();
    if (i != 0) return;
    experimental::cp_async_bulk_tensor_2d_shared_to_global(&map, 16 * rank, 4, box);
    experimental::cp_async_bulk_commit_group();
    experimental::cp_async_bulk_wait_group_read<0>();
}

int main() {
    uint32_t* values = managed<uint32_t>(256);
    for (int i = 0; i < 256; ++i) values[i] = scrambled(i);
    const Table table(64);
    copies<<<1, 64>>>(table, values);
    table.print();

    CUtensorMap map;
    const cuuint64_t sizes[] = {32, 8}, strides[] = {128};
    const cuuint32_t box[] = {16, 4}, steps[] = {1, 1};
    if (cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_UINT32, 2, values, sizes, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
                               CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS)
        return 1;
    boxes<<<2, 64>>>(map);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    printDigest("boxes", values, 256);
    cudaFree(values);
}
// clang-format on
