// Every kind of group, with floats that show the order of each sum, and a grid's barrier.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cuda/atomic>

#include "digest.cuh"

namespace cg = cooperative_groups;

struct Triple {
    short a, b, c;
};

struct Unfair {
    __device__ unsigned operator()(unsigned a, unsigned b) const { return 3 * a + b; }
};

template <typename Group>
__device__ void tryGroup(Table& table, const Group& group, unsigned n, float x) {
    ROW(unsigned(group.size() * 100 + group.thread_rank()));
    ROW(group.shfl(Triple{short(n), 2, short(n >> 9)}, group.size() / 2));
    ROW(group.shfl_up(x, 3) - group.shfl_down(x, 2));
    ROW(group.ballot(n % 3 == 0));
    ROW(group.any(n % 16 == 0) + 2 * group.all(n % 16 != 0));
    ROW(group.match_any(n % 4));
    ROW(cg::reduce(group, x, cg::plus<float>()));
    ROW(cg::reduce(group, int(n), cg::less<int>()));
    ROW(cg::reduce(group, n, Unfair()));
    ROW(cg::inclusive_scan(group, x));
    ROW(cg::exclusive_scan(group, x));
    ROW(cg::inclusive_scan(group, n, Unfair()));
    ROW(cg::exclusive_scan(group, int(n), cg::greater<int>()));
}

__device__ int sumOver(cg::thread_group group, int* scratch, int value) {
    for (int half = group.size() / 2; half > 0; half /= 2) {
        scratch[group.thread_rank()] = value;
        group.sync();
        if (group.thread_rank() < half) value += scratch[group.thread_rank() + half];
        cg::sync(group);
    }
    return value;
}

__global__ void groups(Table table, const int* input) {
    __shared__ int scratch[64];
    const cg::thread_block block = cg::this_thread_block();
    const unsigned n = scrambled(cg::this_grid().thread_rank());
    const float x = ldexpf(int(n), -int(n % 24));
    const auto warp = cg::tiled_partition<32>(block);
    const cg::thread_block_tile<8> eight = cg::tiled_partition<8>(warp);
    tryGroup(table, warp, n, x);
    tryGroup(table, eight, n, x);
    tryGroup(table, cg::binary_partition(warp, n % 3 == 0), n, x);
    tryGroup(table, cg::labeled_partition(warp, 0), n, x);
    tryGroup(table, cg::tiled_partition(cg::labeled_partition(warp, n % 2), 4), n, x);
    ROW(eight.shfl_xor(n, 5));
    ROW(warp.meta_group_rank() * 100 + warp.meta_group_size());
    ROW(eight.meta_group_rank() * 100 + eight.meta_group_size());
    ROW(cg::binary_partition(warp, n % 3 == 0).meta_group_rank());
    ROW(cg::binary_partition(warp, true).meta_group_rank());
    ROW(cg::binary_partition(warp, true).meta_group_size());
    ROW(cg::labeled_partition(warp, n % 5).meta_group_rank());
    ROW(cg::labeled_partition(warp, n % 5).meta_group_size());
    ROW(cg::invoke_one_broadcast(warp, [] { return blockIdx.x; }));
    ROW(sumOver(block, scratch, n % 100));
    ROW(sumOver(cg::tiled_partition(block, 16), scratch + threadIdx.x / 16 * 16, n % 100));
    block.sync();
    cg::memcpy_async(block, scratch, input, sizeof(scratch));
    cg::wait(block);
    ROW(scratch[63 - threadIdx.x]);
}

// Shared memory and registers must survive each of the grid's barriers.
__global__ void passAround(int* mail, int rounds) {
    extern __shared__ int kept[];
    const cg::grid_group grid = cg::this_grid();
    const int i = grid.thread_rank();
    kept[threadIdx.x] = i;
    for (int round = 0; round < rounds; ++round) {
        mail[i] = kept[threadIdx.x] * 3 % 1009;
        grid.sync();
        const int received = mail[(i + 77) % grid.size()] + kept[blockDim.x - 1 - threadIdx.x];
        grid.sync();
        kept[threadIdx.x] = received;
    }
}

// A lock, a block's own counter and a flag, each with the narrowest scope that is enough.
__global__ void scopedAtomics(int* totals, cuda::atomic<int, cuda::thread_scope_device>* lock) {
    __shared__ int votes;
    if (threadIdx.x == 0) votes = 0;
    __syncthreads();
    atomicAdd_block(&votes, 1);
    cuda::atomic_ref<int, cuda::thread_scope_block>(votes).fetch_add(2, cuda::memory_order_relaxed);
    cuda::atomic_ref<int>(totals[1]).fetch_max(threadIdx.x * blockIdx.x);
    __syncthreads();
    if (threadIdx.x != 0) return;
    while (lock->exchange(1, cuda::memory_order_acquire) != 0) continue;
    totals[0] += votes;
    lock->store(0, cuda::memory_order_release);
    atomicAdd_system(&totals[2], lock->load() < 2);
}

int main() {
    int* values = managed<int>(1024);
    for (int i = 0; i < 64; ++i) values[i] = i * i;
    const Table table(128);
    groups<<<2, 64>>>(table, values);
    table.print();

    int rounds = 3;
    void* arguments[] = {&values, &rounds};
    printf("%d", cudaLaunchCooperativeKernel(passAround, 10, 100, arguments, 400));
    printf(" %d\n", cudaLaunchCooperativeKernel(passAround, 100000, 100, arguments, 400));
    cudaDeviceSynchronize();
    printDigest("passed around", values, 1000);

    int* totals = managed<int>(3);
    scopedAtomics<<<6, 50>>>(totals, managed<cuda::atomic<int, cuda::thread_scope_device>>(1));
    cudaDeviceSynchronize();
    printf("%d %d %d\n", totals[0], totals[1], cuda::atomic_ref<int>(totals[2]).load());
}
