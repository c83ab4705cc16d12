// A prompt's GEMM as one kernel, on Hopper. The main loop is that of tensorMatmul's `specialised`.
// What is new is the epilogue, storeResults. It applies the GELU, rounds to half and fills the KV
// cache, so no second kernel has to read the sums back.
#include <cmath>

#include "gemv.cuh"
#include "prefill.hpp"
#include "primer/ptx/tma.cuh"
#include "primer/ptx/wgmma.cuh"

namespace gpt2 {
namespace {

// A block computes BN outputs of BM tokens. If K is split, blockIdx.z says which part it takes.
constexpr int BM = 128;
constexpr int BK = kHeadWidth;
constexpr int kConsumerWarps = 8;                    // two warpgroups, which take 64 tokens each
constexpr int kThreads = 32 * (kConsumerWarps + 2);  // the last two warps are producers

template <int BN>
struct Shared {
    static constexpr int kStages = BN <= 64 ? 8 : 4;  // a narrow tile is used up sooner
    alignas(1024) half inputs[kStages][BM][BK];
    alignas(1024) half weights[kStages][BN][BK];
    uint32_t results[BM][BN / 2 + 4];  // pairs of halves, with padding against bank conflicts
    uint64_t full[kStages];
    uint64_t empty[kStages];
};

template <int BN>
__device__ void storeResults(const Gemm& g, float (&acc)[BN / 8][4], Shared<BN>& shared);
__device__ void prefetchWeights(const Linear& l);

template <int BN>
__global__ void __launch_bounds__(kThreads)
    gemmFused(const __grid_constant__ CUtensorMap inputs,
              const __grid_constant__ CUtensorMap weights, Gemm g) {
    constexpr int kStages = Shared<BN>::kStages;
    extern __shared__ __align__(1024) unsigned char sharedBytes[];
    Shared<BN>& shared = *reinterpret_cast<Shared<BN>*>(sharedBytes);
    const unsigned warpgroup = ptx::warpgroupIndex();
    const unsigned firstKTile = g.linear.inputs / BK * blockIdx.z / gridDim.z;
    const unsigned kTiles = g.linear.inputs / BK * (blockIdx.z + 1) / gridDim.z - firstKTile;

    if (threadIdx.x == 0) {
        ptx::prefetchTensorMap(inputs);
        for (int s = 0; s < kStages; ++s) {
            ptx::mbarrierInit(&shared.full[s], 2);  // one arrival from each producer
            ptx::mbarrierInit(&shared.empty[s], kConsumerWarps);
        }
        ptx::fenceMbarrierInit();
    }
    __syncthreads();

    if (warpgroup < 2) {
        // The sums start from the bias, so it costs no addition. Only K's first part includes it.
        float acc[BN / 8][4];
#pragma unroll
        for (int j = 0; j < BN / 8; ++j) {
            const int column = blockIdx.x * BN + 8 * j + threadIdx.x % 4 * 2;
            const bool hasBias = blockIdx.z == 0 && column < g.linear.outputs;
            acc[j][0] = acc[j][2] = hasBias ? g.linear.bias[column] : 0;
            acc[j][1] = acc[j][3] = hasBias ? g.linear.bias[column + 1] : 0;
        }
        ptx::fenceAccumulator(acc);
        // If this loop could run zero times, ptxas would make each wgmma wait for the one before.
        unsigned kTile = 0;
        do {
            const unsigned stage = kTile % kStages;
            ptx::mbarrierWait(&shared.full[stage], kTile / kStages % 2);
            ptx::wgmmaFence();
#pragma unroll
            for (int k = 0; k < BK; k += 16) {
                const uint64_t a =
                    ptx::matrixDescriptor(shared.inputs[stage][64 * warpgroup], k * sizeof(half));
                const uint64_t b = ptx::matrixDescriptor(shared.weights[stage], k * sizeof(half));
                ptx::wgmma<ptx::kMajorK, ptx::kMajorK>(acc, a, b, true);
            }
            ptx::wgmmaCommitGroup();
            ptx::wgmmaWaitGroup<1>();
            if (kTile > 0 && threadIdx.x % 32 == 0)
                ptx::mbarrierArrive(&shared.empty[(kTile - 1) % kStages]);
        } while (++kTile < kTiles);
        ptx::wgmmaWaitGroup<0>();
        ptx::fenceAccumulator(acc);
        storeResults(g, acc, shared);
    } else if (threadIdx.x % 32 == 0) {
        // There are two producers, because only the inputs must wait for the kernel ahead. The
        // consumers store nothing until they have inputs, so this wait serves them too.
        const bool loadsInputs = threadIdx.x / 32 == kConsumerWarps;
        if (loadsInputs) ptx::griddepcontrolWait();
        for (unsigned kTile = 0; kTile < kTiles; ++kTile) {
            const unsigned stage = kTile % kStages;
            const unsigned panel = firstKTile + kTile;
            uint64_t* full = &shared.full[stage];
            ptx::mbarrierWait(&shared.empty[stage], (kTile / kStages + 1) % 2);
            if (loadsInputs) {
                ptx::mbarrierArriveExpectTx(full, sizeof(shared.inputs[stage]));
                ptx::tmaLoad(shared.inputs[stage], inputs, full, 0, blockIdx.y * BM, panel);
            } else {
                ptx::mbarrierArriveExpectTx(full, sizeof(shared.weights[stage]));
                ptx::tmaLoad(shared.weights[stage], weights, full, panel * BK, blockIdx.x * BN);
            }
        }
        if (!loadsInputs) prefetchWeights(g.next);
    }
}

// Each block brings the start of its share of the next GEMM's weights into the L2 cache.
__device__ void prefetchWeights(const Linear& l) {
    constexpr unsigned kMostBytes = 40 * 1024;
    const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const unsigned blocks = gridDim.x * gridDim.y * gridDim.z;
    const unsigned bytes = l.outputs * l.inputs * sizeof(half);
    const unsigned share = bytes / blocks / 128 * 128;  // whole cache lines
    if (share == 0) return;
    ptx::cpAsyncBulkPrefetchL2(static_cast<const char*>(l.weights) + block * share,
                               min(share, kMostBytes));
}

// gelu needs two slow instructions, an exponential and a division. This form needs only tanh. Its
// error is about that of rounding to half, which comes next anyway.
__device__ float fastGelu(float x) {
    float tanh = 0;
    PRIMER_HOPPER_ASM(
        "tanh.approx.f32 %0, %1;" : "=f"(tanh) : "f"(0.7978845608F * x * (1 + 0.044715F * x * x)));
    return 0.5F * x * (1 + tanh);
}

// A lane has pairs of neighbours in the accumulator, so its own stores would have only 4 bytes. The
// warp's 16 rows go through shared memory instead, and leave it in chunks of 16 bytes.
template <int BN>
__device__ void storeResults(const Gemm& g, float (&acc)[BN / 8][4], Shared<BN>& shared) {
    const int lane = threadIdx.x % 32;
    const int warpTop = threadIdx.x / 32 * 16;
    if (g.epilogue == Epilogue::Gelu) {
#pragma unroll
        for (int i = 0; i < BN / 2; ++i) acc[i / 4][i % 4] = fastGelu(acc[i / 4][i % 4]);
    }
#pragma unroll
    for (int j = 0; j < BN / 8; ++j) {
        shared.results[warpTop + lane / 4][4 * j + lane % 4] = toHalfPair(acc[j][0], acc[j][1]);
        shared.results[warpTop + lane / 4 + 8][4 * j + lane % 4] = toHalfPair(acc[j][2], acc[j][3]);
    }
    __syncwarp();
    constexpr int kChunks = BN / kChunk;  // in a row
#pragma unroll
    for (int first = 0; first < 16 * kChunks; first += 32) {
        const int row = warpTop + (first + lane) / kChunks;
        const int chunk = (first + lane) % kChunks;
        const uint4 halves = *reinterpret_cast<const uint4*>(&shared.results[row][4 * chunk]);
        const int token = blockIdx.y * BM + row;
        const int column = blockIdx.x * BN + chunk * kChunk;
        // If K is split, each part stores its own array of sums, after that of the part before.
        if (token < g.tokens && column < g.linear.outputs)
            g.store(token, blockIdx.z * g.linear.outputs + column, halves);
    }
}

template <int BN>
void launch(const Gemm& g, int splits, const Step& step) {
    const Linear& l = g.linear;
    const CUtensorMap inputs = ptx::makeTensorMap(g.in, g.tokens, BK, BK, BM, l.inputs / BK);
    const CUtensorMap weights =
        ptx::makeTensorMap(static_cast<const half*>(l.weights), l.outputs, l.inputs, l.inputs, BN);
    EarlyLaunch config(dim3(blocksFor(l.outputs, BN), blocksFor(g.tokens, BM), splits), kThreads,
                       step);
    config.dynamicSmemBytes = sizeof(Shared<BN>);
    PRIMER_CHECK(cudaFuncSetAttribute(gemmFused<BN>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                      sizeof(Shared<BN>)));
    PRIMER_CHECK(cudaLaunchKernelEx(&config, gemmFused<BN>, inputs, weights, g));
}

struct Candidate {
    int bn;
    void (*launch)(const Gemm& g, int splits, const Step& step);
};

const Candidate kCandidates[] = {{64, launch<64>},   {96, launch<96>},   {112, launch<112>},
                                 {144, launch<144>}, {160, launch<160>}, {192, launch<192>},
                                 {208, launch<208>}};

}  // namespace

// Tries each width of tile and each split of K. The blocks work in waves, and a last wave with few
// blocks takes as long as a full one.
int launchFusedGemm(const Gemm& g, const Step& step) {
    const int multiprocessors = primer::deviceAttribute(cudaDevAttrMultiProcessorCount);
    const int kTiles = g.linear.inputs / BK;
    const int mostSplits = g.epilogue == Epilogue::AddToResidual ? kMaxSplits : 1;
    const Candidate* best = kCandidates;
    int bestSplits = 1;
    double leastCost = INFINITY;
    for (const Candidate& c : kCandidates) {
        for (int splits = 1; splits <= mostSplits && splits <= kTiles; ++splits) {
            const size_t blocks =
                size_t{blocksFor(g.linear.outputs, c.bn)} * blocksFor(g.tokens, BM) * splits;
            const unsigned waves = blocksFor(blocks, multiprocessors);
            // A K tile's time grows with the rows that it loads. A block's start and its epilogue
            // take about as long as six K tiles.
            const double cost = waves * (double(kTiles) / splits + 6) * (BM + c.bn);
            if (cost >= leastCost) continue;
            best = &c;
            bestSplits = splits;
            leastCost = cost;
        }
    }
    best->launch(g, bestSplits, step);
    return bestSplits;
}

}  // namespace gpt2
