// Flags: -gencode=arch=compute_90a,code=sm_90a
// Clusters, the memory and the barriers that their blocks share, and warps with different jobs.
// Lint: plain clang cannot compile this file.
#include <cooperative_groups.h>

#include "digest.cuh"

// clang-format off
namespace cg = cooperative_groups;

#define DO(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")
#define WORD(text, ...) { uint32_t word; asm volatile(text : "=r"(word) : __VA_ARGS__ : "memory"); table.add(text, word); }
#define REGISTER(name) WORD("mov.u32 %0, %%" name ";", "n"(0))
#define WAIT(barrier, parity) DO("{.reg .pred p; AGAIN: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%0], %1; @!p bra AGAIN;}", "r"(barrier), "r"(parity))

__device__ uint32_t shared(const void* pointer) { return __cvta_generic_to_shared(pointer); }
__device__ uint32_t inBlock(uint32_t address, uint32_t rank) {
    asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
    return address;
}
__device__ uint32_t packed(dim3 v) { return v.x | v.y << 8 | v.z << 16; }

// A Table has a column for each thread along x, so each block gets its own part of one.
__global__ void registers(Table table) {
    table.cells += (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x * blockDim.x;
    if (blockIdx.y + blockIdx.z > 0) table.names += Table::kRows / 2 * Table::kNameLength;
    REGISTER("cluster_ctarank") REGISTER("cluster_nctarank")
    REGISTER("cluster_ctaid.x") REGISTER("cluster_ctaid.y") REGISTER("cluster_ctaid.z")
    REGISTER("cluster_nctaid.x") REGISTER("cluster_nctaid.y") REGISTER("cluster_nctaid.z")
    REGISTER("clusterid.x") REGISTER("clusterid.y") REGISTER("clusterid.z")
    REGISTER("nclusterid.x") REGISTER("nclusterid.y") REGISTER("nclusterid.z")
    const cg::cluster_group cluster = cg::this_cluster();
    ROW(cluster.block_rank()), ROW(cluster.num_blocks()), ROW(cluster.thread_rank()), ROW(cluster.num_threads());
    ROW(packed(cluster.block_index())), ROW(packed(cluster.dim_blocks())), ROW(packed(cluster.dim_threads())), ROW(packed(cluster.thread_index()));
    const cg::grid_group grid = cg::this_grid();
    ROW(packed(grid.cluster_index())), ROW(packed(grid.dim_clusters())), ROW(grid.cluster_rank()), ROW(grid.num_clusters());
    ROW(__clusterDimIsSpecified());
    cluster.sync();
}

template <int kBlocks>
__global__ void __cluster_dims__(kBlocks) __launch_bounds__(64) neighbours(Table table) {
    __shared__ uint32_t own[64], total;
    extern __shared__ uint32_t inbox[];
    cg::cluster_group cluster = cg::this_cluster();
    const uint32_t i = threadIdx.x, rank = cluster.block_rank(), next = (rank + 1) % kBlocks;
    own[i] = scrambled(64 * blockIdx.x + i);
    if (i == 0) total = 0;
    cluster.sync();
    uint32_t* theirs = cluster.map_shared_rank(own, next);
    ROW(theirs[63 - i]), ROW(cluster.map_shared_rank(own, i % kBlocks)[i]), ROW(cluster.map_shared_rank(theirs, rank) == own);
    ROW(cluster.query_shared_rank(theirs)), ROW(cluster.query_shared_rank(own));
    ROW(__isShared(theirs)), ROW(__isClusterShared(theirs)), ROW(__isClusterShared(own)), ROW(__isClusterShared(table.cells)), ROW(__isGlobal(theirs));
    WORD("ld.shared::cluster.u32 %0, [%1+4];", "r"(inBlock(shared(own + i / 2), next)))
    WORD("getctarank.shared::cluster.u32 %0, %1;", "r"(inBlock(shared(own), next)))
    DO("st.shared::cluster.u32 [%0], %1;", "r"(inBlock(shared(inbox + i), next)), "r"(own[i] + 1));
    atomicAdd(cluster.map_shared_rank(&total, i % kBlocks), own[i]);
    DO("red.relaxed.cluster.shared::cluster.add.u32 [%0], 5;", "r"(inBlock(shared(&total), 0)));
    auto token = cluster.barrier_arrive();
    ROW(own[i]);
    cluster.barrier_wait(static_cast<decltype(token)&&>(token));
    ROW(inbox[63 - i]), ROW(total);

    // Threads that have exited count as having arrived.
    if (i >= 40) return;
    DO("fence.acq_rel.cluster; barrier.cluster.arrive.relaxed; barrier.cluster.wait.acquire;", "n"(0));
    ROW(i);
}

// Block 0 multicasts a row to blocks 0, 1 and 3. Each block passes a row on to the next, tells the
// one before that it has it, and stores it.
__global__ void __cluster_dims__(4, 1, 1) relay(Table table, const uint32_t* in, uint32_t* out) {
    __shared__ __align__(16) uint32_t first[64], second[64];
    __shared__ uint64_t barriers[3];
    const uint32_t i = threadIdx.x, rank = blockIdx.x % 4, loaded = shared(barriers), passed = loaded + 8, thanked = loaded + 16;
    if (i < 3) DO("mbarrier.init.shared::cta.b64 [%0], %1; fence.mbarrier_init.release.cluster;", "r"(loaded + 8 * i), "r"(i == 2 ? 128 : 1));
    DO("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;", "n"(0));
    if (i == 0) {
        DO("cp.async.bulk.prefetch.L2.global [%0], 256;", "l"(in));
        if (rank == 0)
            DO("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 256, [%2], %3;", "r"(shared(first)), "l"(in + 16 * blockIdx.x), "r"(loaded), "h"(uint16_t(0xb)));
        if (rank == 2)
            DO("{.reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy, 1.0;"
               "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint [%0], [%1], 256, [%2], policy;}", "r"(shared(first)), "l"(in + 4), "r"(loaded));
        DO("mbarrier.expect_tx.relaxed.cta.shared::cta.b64 [%0], 200; mbarrier.arrive.expect_tx.release.cta.shared::cta.b64 _, [%0], 56;", "r"(loaded));
    }
    WAIT(loaded, 0);
    ROW(first[i]);
    if (i == 0) {
        const uint32_t barrier = inBlock(passed, (rank + 1) % 4);
        DO("mbarrier.arrive.expect_tx.release.cluster.shared::cluster.b64 _, [%0], 272;", "r"(barrier));
        DO("mbarrier.complete_tx.relaxed.cluster.shared::cluster.b64 [%0], 16;", "r"(barrier));
        DO("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];", "r"(inBlock(shared(second), (rank + 1) % 4)), "r"(shared(first)), "r"(barrier));
    }
    WAIT(passed, 0);
    DO("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0], 2;", "r"(inBlock(thanked, (rank + 3) % 4)));
    WAIT(thanked, 0);
    first[i] = second[i] + rank;
    DO("fence.proxy.async.shared::cta;", "n"(0));
    __syncthreads();
    if (i == 0)
        DO("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256; cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;", "l"(out + 64 * blockIdx.x), "r"(shared(first)));
    __syncthreads();
    ROW(out[64 * blockIdx.x + i]);
    cg::this_cluster().sync();
}

// One warpgroup fills a buffer, and the other empties it.
__global__ void __launch_bounds__(256, 1) specialised(Table table) {
    __shared__ uint32_t buffer[128];
    const uint32_t i = threadIdx.x;
    DO("griddepcontrol.launch_dependents; griddepcontrol.wait;", "n"(0));
    WORD("{.reg .pred p; .reg .b32 lane; elect.sync lane|p, 0xffffffff; selp.u32 %0, lane, 99, p;}", "n"(0))
    uint32_t elected = 0;
    if (i % 32 >= 4) asm volatile("{.reg .pred p; elect.sync _|p, 0xfffffff0; selp.u32 %0, 1, 0, p;}" : "=r"(elected));
    ROW(elected);
    uint32_t sum = 0;
    if (i < 128) {
        DO("setmaxnreg.dec.sync.aligned.u32 24;", "n"(0));
        for (int round = 0; round < 3; ++round) {
            if (round > 0) DO("bar.sync 2, 256;", "n"(0));
            buffer[i] = scrambled(i + round);
            DO("bar.arrive 1, 256;", "n"(0));
        }
    } else {
        for (int round = 0; round < 3; ++round) {
            DO("bar.sync 1, 256;", "n"(0));
            sum += buffer[255 - i];
            if (round < 2) DO("bar.arrive 2, 256;", "n"(0));
        }
    }
    ROW(sum);
}

__global__ void unsized() {}
__global__ void __cluster_dims__(2, 1, 1) pair() {}

template <typename... Arguments>
cudaError_t launch(void (*kernel)(Arguments...), dim3 blocks, dim3 cluster, Arguments... arguments) {
    cudaLaunchAttribute attributes[2];
    attributes[0].id = cudaLaunchAttributeClusterDimension;
    attributes[0].val.clusterDim = {cluster.x, cluster.y, cluster.z};
    attributes[1].id = cudaLaunchAttributeClusterSchedulingPolicyPreference;
    attributes[1].val.clusterSchedulingPolicyPreference = cudaClusterSchedulingPolicySpread;
    const cudaLaunchConfig_t config{blocks, 3, 0, nullptr, attributes, 2};
    const cudaError_t error = cudaLaunchKernelEx(&config, kernel, arguments...);
    return cudaGetLastError() == error ? error : cudaErrorUnknown;
}

#define SHOW(...) printf("%s %s\n", cudaGetErrorName(__VA_ARGS__), #__VA_ARGS__)

int main() {
    for (const dim3 cluster : {dim3(2, 1, 3), dim3(1, 4, 2), dim3(1), dim3(0, 0, 0)}) {
        const Table table(4 * 4 * 6 * 3);
        cluster.x == 0 ? registers<<<dim3(4, 4, 6), 3>>>(table) : void(SHOW(launch(registers, dim3(4, 4, 6), cluster, table)));
        table.print();
    }
    const Table table(6 * 64), relayed(8 * 64), jobs(256);
    neighbours<3><<<6, 64, 256>>>(table);
    table.print();
    uint32_t *in = managed<uint32_t>(256), *out = managed<uint32_t>(8 * 64);
    for (int i = 0; i < 256; ++i) in[i] = scrambled(i);
    relay<<<8, 64>>>(relayed, in, out);
    relayed.print();
    specialised<<<1, 256>>>(jobs);
    jobs.print();
    cudaFree(in);
    cudaFree(out);

    SHOW(launch(unsized, 5, 2));
    SHOW(launch(unsized, dim3(4, 3), dim3(2, 2)));
    SHOW(launch(unsized, 4, dim3(0, 0, 0)));
    SHOW(launch(unsized, 4, dim3(2, 0, 1)));
    SHOW(launch(unsized, 16, 8));
    SHOW(launch(unsized, 18, 9));
    SHOW(cudaFuncSetAttribute(unsized, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    SHOW(launch(unsized, 16, 16));
    SHOW(launch(unsized, 32, 32));
    SHOW(launch(pair, 4, 2));
    SHOW(launch(pair, 4, 4));
    SHOW(launch(pair, 4, 1));
    SHOW((pair<<<3, 1>>>(), cudaGetLastError()));
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, pair);
    printf("%d x %d x %d\n", attributes.requiredClusterWidth, attributes.requiredClusterHeight, attributes.requiredClusterDepth);
    const cudaLaunchConfig_t config{16, 128, 0, nullptr, nullptr, 0};
    int size = 0, clusters = 0;
    SHOW(cudaOccupancyMaxPotentialClusterSize(&size, registers, &config));
    SHOW(cudaOccupancyMaxActiveClusters(&clusters, pair, &config));
    printf("%d blocks, %s\n", size, clusters > 0 ? "some clusters" : "no cluster");
    return cudaDeviceSynchronize();
}
// clang-format on
