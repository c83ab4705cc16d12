// Mistakes with mbarriers, TMA, wgmma and clusters. faults_test.cpp explains the marks.
// Lint: plain clang cannot compile this file.
#include <cooperative_groups.h>
#include <cuda.h>

#include <cstdint>
#include <cstring>

// clang-format off
#define MISTAKES(X)                                                                                          \
    X(none) X(tooManyBytes) X(tooFewBytes) X(noBytes) X(parityKept) X(parityStartsAtOne) X(consumerFirst)    \
    X(producerStartsAtZero) X(countTooHigh) X(countTooLow) X(allAnnounce) X(noWaitForEmpty) X(noWaitForFull) \
    X(oneWarpWaits) X(releasedEarly) X(weakWait) X(noCommit) X(readInLocalArray) X(noWgmmaFence)             \
    X(changedAfterFence) X(noProxyFence) X(fenceBeforeStore) X(tileNotFenced) X(sourceReused)                \
    X(onlyReadAwaited) X(storeNotAwaited) X(tileMisaligned) X(oddCorner) X(negativeStore) X(oddByteCount)    \
    X(boxTooLarge) X(tensorTooLarge) X(mapByValue) X(mapOnHost) X(mapNeverMade) X(wrongRank) X(oddStride)    \
    X(noLastSync) X(noFirstSync) X(blockBarrierOnly) X(noCluster) X(oneBlockSkips) X(gridNotWhole)           \
    X(storeAfterArrive) X(tooManyRegisters) X(halfAWarpgroup) X(fenceForGlobal) X(relaxedArrival)           \
    X(waitsAtAnother)
#define ENUMERATOR(name) name,
#define NAME(name) #name,
enum Mistake { MISTAKES(ENUMERATOR) };

#define DO(text, ...) ({ asm volatile(text ::__VA_ARGS__ : "memory"); })
#define SHARED(pointer) "r"(uint32_t(__cvta_generic_to_shared(pointer)))
#define INIT(barrier, count) DO("mbarrier.init.shared.b64 [%0], %1;", SHARED(&(barrier)), "r"(count))
#define ARRIVE(barrier) DO("mbarrier.arrive.shared.b64 _, [%0];", SHARED(&(barrier)))
#define EXPECT(barrier, bytes) DO("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", SHARED(&(barrier)), "r"(bytes))
#define WAIT(barrier, parity) DO("{.reg .pred p; L: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra L;}", SHARED(&(barrier)), "r"(parity))
#define LOAD(tile, from, bytes, barrier) \
    DO("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];", SHARED(tile), "l"(from), "r"(bytes), SHARED(&(barrier)))
#define LOAD_BOX(tile, map, x, barrier) \
    DO("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, 0}], [%3];", SHARED(tile), "l"(map), "r"(x), SHARED(&(barrier)))
#define PLAIN(text) asm volatile(text ::: "memory")
#define WGMMA(d, tile)                                                                                         \
    asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 1, 1, 1, 0, 0;" \
                 : "+f"((d)[0]), "+f"((d)[1]), "+f"((d)[2]), "+f"((d)[3])                                      \
                 : "l"(__cvta_generic_to_shared(tile) % (1 << 18) / 16 | 8ULL << 16 | 16ULL << 32) : "memory")

// One warp fills two stages, each with two copies, and two warps read them.
__global__ void pipeline(const int* in, int* out, Mistake m) {
    __shared__ __align__(16) int stages[2][128];
    __shared__ uint64_t full[2], empty[2];
    const int producer = m == consumerFirst ? 2 : 0, warp = threadIdx.x / 32;
    if (threadIdx.x < 2) INIT(full[threadIdx.x], 1), INIT(empty[threadIdx.x], m == countTooHigh ? 96 : m == countTooLow ? 32 : 64);
    __syncthreads();
    int sum = 0;
    for (int i = 0; i < 6; ++i) {
        const int s = i % 2, parity = i / 2 % 2;
        if (warp == producer && (threadIdx.x % 32 == 0 || m == allAnnounce)) {
            if (m != noWaitForEmpty) WAIT(empty[s], m == producerStartsAtZero ? parity : parity ^ 1);  // countTooHigh endless-wait
            EXPECT(full[s], m == tooManyBytes ? 1024 : m == tooFewBytes ? 256 : m == noBytes ? 0 : 512);  // noBytes wrong-mbarrier-byte-count, tooManyBytes wrong-mbarrier-byte-count, tooFewBytes wrong-mbarrier-byte-count, allAnnounce too-many-mbarrier-arrivals, noWaitForEmpty wrong-mbarrier-phase
            for (int half = 0; half < 2; ++half) LOAD(stages[s] + 64 * half, in + 64 * i, 256, full[s]);
        } else if (warp != producer) {
            WAIT(full[s], m == parityKept ? 0 : m == parityStartsAtOne || m == consumerFirst ? parity ^ 1 : parity);  // parityKept wrong-mbarrier-phase, parityStartsAtOne wrong-mbarrier-phase, consumerFirst wrong-mbarrier-phase, producerStartsAtZero endless-wait
            sum += stages[s][threadIdx.x % 64] + stages[s][64 + threadIdx.x % 64];
            ARRIVE(empty[s]);  // countTooLow wrong-mbarrier-phase
        }
    }
    out[threadIdx.x] = sum;
}

__global__ void oneTile(const int* in, int* out, Mistake m) {
    __shared__ __align__(16) int tile[64];
    __shared__ uint64_t full;
    if (threadIdx.x == 0) {
        INIT(full, 1), EXPECT(full, 256);
        LOAD(tile, in, m == oddByteCount ? 250 : 256, full);  // oddByteCount invalid-asynchronous-copy
    }
    __syncthreads();
    if (m != noWaitForFull && threadIdx.x < 32) WAIT(full, 0);
    if (m != oneWarpWaits) __syncthreads();
    out[threadIdx.x] = tile[threadIdx.x];  // noWaitForFull asynchronous-copy-not-waited-for, oneWarpWaits asynchronous-copy-not-waited-for
}

// One thread frees the stage for its whole warpgroup, as CUTLASS does.
__global__ void multiply(const int* in, float* out, Mistake m) {
    __shared__ __align__(128) int tile[512];
    __shared__ uint64_t full, empty;
    if (threadIdx.x == 0) INIT(full, 1), INIT(empty, 1);
    __syncthreads();
    for (int i = 0; threadIdx.x == 128 && i < 3; ++i) {
        WAIT(empty, (i + 1) % 2), EXPECT(full, 2048);
        LOAD(tile, in, 2048, full);  // releasedEarly wgmma-not-waited-for
    }
    if (threadIdx.x >= 128) return;
    float d[4] = {};
    for (int i = 0; i < 3; ++i) {
        WAIT(full, i % 2);
        if (m != noWgmmaFence) PLAIN("wgmma.fence.sync.aligned;");
        if (m == changedAfterFence) d[1] = out[threadIdx.x];
        WGMMA(d, tile);  // noWgmmaFence missing-wgmma-fence, changedAfterFence missing-wgmma-fence
        if (m != noCommit) PLAIN("wgmma.commit_group.sync.aligned;");
        if (m == releasedEarly && threadIdx.x == 0) ARRIVE(empty);
        if (m == weakWait) PLAIN("wgmma.wait_group.sync.aligned 1;");
        if (m != weakWait) PLAIN("wgmma.wait_group.sync.aligned 0;");
        out[threadIdx.x] = d[2];  // weakWait wgmma-not-waited-for, noCommit wgmma-not-waited-for
        if (m != releasedEarly && threadIdx.x == 0) ARRIVE(empty);
    }
}

// The index puts the accumulators in local memory. The fence may follow the barrier, in the reader.
__global__ void multiplyOwnTile(float* out, int which, Mistake m) {
    __shared__ __align__(128) int tile[512];
    for (int i = threadIdx.x; i < 512; i += blockDim.x) tile[i] = 0;
    __syncthreads();
    if (m == fenceForGlobal) PLAIN("fence.proxy.async.global;");
    if (m != tileNotFenced && m != fenceForGlobal) PLAIN("fence.proxy.async;");
    float d[2][4] = {};
    PLAIN("wgmma.fence.sync.aligned;");
    WGMMA(d[which], tile);  // tileNotFenced missing-proxy-fence, fenceForGlobal missing-proxy-fence
    PLAIN("wgmma.commit_group.sync.aligned;");
    out[threadIdx.x] = d[m == readInLocalArray ? which : 1 - which][3];  // readInLocalArray wgmma-not-waited-for
    PLAIN("wgmma.wait_group.sync.aligned 0;");  // halfAWarpgroup divergent-barrier
    out[threadIdx.x] += d[which][3];
}

__global__ void store(const __grid_constant__ CUtensorMap map, int* out, Mistake m) {
    __shared__ __align__(128) int tile[64];
    for (int round = 0; round < 2; ++round) {
        if (m == fenceBeforeStore) PLAIN("fence.proxy.async.shared::cta;");
        tile[threadIdx.x] = round;  // sourceReused asynchronous-copy-not-waited-for
        if (m != noProxyFence && m != fenceBeforeStore) PLAIN("fence.proxy.async.shared::cta;");
        __syncthreads();
        if (threadIdx.x == 0) {
            const int y = m == negativeStore ? -1 : 4 * round;
            DO("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {0, %1}], [%2];", "l"(&map), "r"(y), SHARED(tile));  // noProxyFence missing-proxy-fence, fenceBeforeStore missing-proxy-fence, negativeStore invalid-asynchronous-copy, storeNotAwaited copy-outlasts-its-block
            PLAIN("cp.async.bulk.commit_group;");
            if (m == storeNotAwaited && round == 1) return;
            if (m != sourceReused) PLAIN("cp.async.bulk.wait_group.read 0;");
            if (m != sourceReused && m != onlyReadAwaited) PLAIN("cp.async.bulk.wait_group 0;");
        }
        __syncthreads();
        if (threadIdx.x == 1 && m != sourceReused) out[511] = out[0];  // onlyReadAwaited asynchronous-copy-not-waited-for
    }
}

__global__ void loadBox(const __grid_constant__ CUtensorMap map, const CUtensorMap copy, const CUtensorMap* onHost, Mistake m) {
    __shared__ __align__(128) int tile[96];
    __shared__ uint64_t full;
    INIT(full, 1), EXPECT(full, 256);
    const CUtensorMap* chosen = m == mapByValue ? &copy : m == mapOnHost ? onHost : &map;
    LOAD_BOX(tile + (m == tileMisaligned ? 4 : 0), chosen, m == oddCorner ? 1 : 0, full);  // tileMisaligned misaligned-access, oddCorner invalid-asynchronous-copy, mapByValue invalid-tensor-map, mapOnHost invalid-tensor-map, mapNeverMade invalid-tensor-map, wrongRank invalid-tensor-map, boxTooLarge out-of-bounds-shared-write, tensorTooLarge out-of-bounds-global-read
    WAIT(full, 0);
}

__global__ void exchange(int* out, Mistake m) {
    __shared__ int own[64];
    const cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
    int* theirs = cluster.map_shared_rank(own, cluster.block_rank() ^ 1);
    if (m != noFirstSync) cluster.sync();
    theirs[threadIdx.x] = blockIdx.x;  // noFirstSync shared-memory-of-an-absent-block, noCluster shared-memory-of-an-absent-block
    if (m == blockBarrierOnly || (m == oneBlockSkips && blockIdx.x == 1 && threadIdx.x < 32)) __syncthreads();
    if (m != blockBarrierOnly) cluster.sync();  // oneBlockSkips divergent-barrier
    out[64 * blockIdx.x + threadIdx.x] = own[threadIdx.x];  // blockBarrierOnly race-on-shared-memory
    out[64 * blockIdx.x + threadIdx.x] += theirs[threadIdx.x];  // noLastSync shared-memory-of-an-absent-block
    if (m != noLastSync) cluster.sync();
}

// A relaxed arrival hands over what came before a fence, and it keeps the other block running.
__global__ void __cluster_dims__(2) exchangeRelaxed(int* out, Mistake m) {
    __shared__ int own;
    own = 1;
    if (m != relaxedArrival) PLAIN("fence.acq_rel.cluster;");
    PLAIN("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
    out[blockIdx.x] = *cooperative_groups::this_cluster().map_shared_rank(&own, blockIdx.x ^ 1);  // relaxedArrival race-on-shared-memory
    PLAIN("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
}

// Each of many barriers stands only for its own copy.
__global__ void manyTiles(const int* in, int* out, Mistake m) {
    __shared__ __align__(16) int tiles[40][4];
    __shared__ uint64_t full[40];
    for (int i = 0; threadIdx.x == 0 && i < 40; ++i) INIT(full[i], 1), EXPECT(full[i], 16), LOAD(tiles[i], in, 16, full[i]);
    __syncthreads();
    for (int i = 0; threadIdx.x == 0 && i < 40; ++i) WAIT(full[i], 0);
    if (threadIdx.x != 32) return;
    WAIT(full[m == waitsAtAnother ? 32 : 0], 0);
    *out = tiles[0][0];  // waitsAtAnother asynchronous-copy-not-waited-for
}

__global__ void handOver(int* out, Mistake m) {
    __shared__ int value;
    if (threadIdx.x < 128) {
        PLAIN("setmaxnreg.dec.sync.aligned.u32 40;");
        if (threadIdx.x == 0) value = 1;
        PLAIN("bar.arrive 1, 384;");
        if (threadIdx.x == 0 && m == storeAfterArrive) value = 2;
    } else {
        if (m != tooManyRegisters) PLAIN("setmaxnreg.inc.sync.aligned.u32 232;");
        if (m == tooManyRegisters) PLAIN("setmaxnreg.inc.sync.aligned.u32 240;");  // tooManyRegisters endless-wait
        PLAIN("bar.sync 1, 384;");
        out[threadIdx.x] = value;  // storeAfterArrive race-on-shared-memory
    }
}

int main(int, char** arguments) {
    const char* names[] = {MISTAKES(NAME)};
    Mistake m = none;
    while (strcmp(names[m], arguments[1]) != 0) m = Mistake(m + 1);
    int *in, *out;
    cudaMalloc(&in, 2048), cudaMalloc(&out, 2048);
    cudaMemset(in, 0, 2048), cudaMemset(out, 0, 2048);
    pipeline<<<1, 96>>>(in, out, m);
    oneTile<<<1, 64>>>(in, out, m);
    multiply<<<1, 160>>>(in, reinterpret_cast<float*>(out), m);
    multiplyOwnTile<<<1, m == halfAWarpgroup ? 64 : 128>>>(reinterpret_cast<float*>(out), 1, m);
    handOver<<<1, 384>>>(out, m);
    exchangeRelaxed<<<2, 1>>>(out, m);
    manyTiles<<<1, 64>>>(in, out, m);

    CUtensorMap map{};
    const cuuint64_t sizes[] = {16, 8, 1}, strides[] = {m == oddStride ? 72U : m == tensorTooLarge ? 1024U : 64U, 512};
    const cuuint32_t box[] = {16, m == boxTooLarge ? 8U : 4U, 1}, steps[] = {1, 1, 1};
    if (m != mapNeverMade && cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, m == wrongRank ? 3 : 2, out, sizes, strides, box, steps, {}, {}, {}, {}) != CUDA_SUCCESS)  // oddStride tensor-map-refused
        return 0;
    loadBox<<<1, 1>>>(map, map, &map, m);
    store<<<1, 64>>>(map, out, m);

    cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {2, 1, 1};
    const cudaLaunchConfig_t config{m == gridNotWhole ? 3 : 4, 64, 0, nullptr, &cluster, m == noCluster ? 0U : 1U};
    cudaLaunchKernelEx(&config, exchange, out, m);  // gridNotWhole launch-refused
    cudaFree(in), cudaFree(out);
}
// clang-format on

// tooManyBytes says expect 1024 bytes, but the copies deliver 512
// tooFewBytes says expect 256 bytes, but the copies deliver 512
// countTooHigh says 64 of the 96 arrivals
// producerStartsAtZero says a producer's first wait
// parityKept says flip it
// consumerFirst says passes at once
// oneWarpWaits says wait at that mbarrier
// releasedEarly says Only then tell the producer
// noCommit says not even been committed
// weakWait never says not even been committed
// sourceReused says cp.async.bulk.wait_group
// mapByValue says __grid_constant__
// oddStride says count strides in bytes
// tensorTooLarge says the tensor map's sizes and strides
// noFirstSync says may not have started
// noLastSync says end the kernel with cluster.sync()
// blockBarrierOnly says put cluster.sync() between them
// relaxedArrival says A .relaxed arrival
// noCluster says only 1 block
// gridNotWhole says whole clusters
