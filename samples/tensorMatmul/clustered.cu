// Variant 9: a cluster of two blocks computes two tiles, one above the other. They need the same
// slices of B, so each block loads half of a slice, and TMA delivers it to both.
#include <algorithm>

#include "outbox.cuh"
#include "primer/ptx/cluster.cuh"
#include "tile_order.cuh"

namespace tensor_matmul {
namespace {

constexpr int kBlocks = 2;  // in a cluster
constexpr int kThreads = kConsumers + 32;

template <int kColumns>
struct Shared {
    static constexpr int kStages = 192 * 1024 / sizeof(Slice<kColumns>);
    ptx::Ring<Slice<kColumns>, kStages, kBlocks> ring;
    Outbox outboxes[kConsumerWarps];
};

template <int kColumns>
__global__ void PRIMER_CLUSTER_OF(kBlocks) __launch_bounds__(kThreads)
    multiplyClustered(const __grid_constant__ Inputs inputs, const __grid_constant__ CUtensorMap c,
                      TileOrder pairs, int depth) {
    auto& ring = ptx::dynamicShared<Shared<kColumns>>().ring;
    const int rank = blockIdx.x % kBlocks;  // 0 computes the upper tile of a pair, and 1 the lower
    if (threadIdx.x == 0) ring.init(kConsumerWarps);
    ptx::syncCluster();  // both rings are ready

    unsigned turn = 0;
    if (isConsumer()) {
        const int warp = threadIdx.x / 32;
        Outbox& outbox = ptx::dynamicShared<Shared<kColumns>>().outboxes[warp];
        ptx::Sums sums[kColumns / 8];
        for (unsigned t = blockIdx.x / kBlocks; t < pairs.count(); t += gridDim.x / kBlocks) {
            const ptx::Corner pair = pairs[t];
            consumeTile(sums, ring, turn, slicesIn(depth));
            outbox.send(sums, c, pair.row + kTileRows * rank + 16 * warp, pair.column);
        }
        outbox.waitUntilEmpty();
    } else if (threadIdx.x == kConsumers) {
        for (unsigned t = blockIdx.x / kBlocks; t < pairs.count(); t += gridDim.x / kBlocks) {
            const ptx::Corner pair = pairs[t];
            for (int start = 0; start < depth; start += kSliceDepth, ++turn) {
                Slice<kColumns>& slice = ring.startFilling(turn);
                ptx::Barrier& filled = ring.filled(turn);
                ptx::loadBox(&slice.a, inputs.a, {pair.row + kTileRows * rank, start}, filled);
                for (int i = rank; i < slice.b.kPanels; i += kBlocks) {
                    const ptx::Corner panel{start, pair.column + i * ptx::kPanel};
                    ptx::multicastBox(slice.b.panels[i], inputs.b, panel, filled, kBlocks);
                }
            }
        }
    }
    ptx::syncCluster();  // a block must not end while the other can still arrive at its barriers
}

TileOrder pairsOf(const Product& p, int tileColumns) {
    return {p.c.rows, p.c.columns, kBlocks * kTileRows, tileColumns};
}

template <int kColumns>
void launchWithWidth(const Product& p, unsigned clusters) {
    const TileOrder pairs = pairsOf(p, kColumns);
    const unsigned blocks = kBlocks * std::min(pairs.count(), clusters);
    constexpr size_t kBytes = sizeof(Shared<kColumns>);
    ptx::allowSharedBytes(multiplyClustered<kColumns>, kBytes);
    multiplyClustered<kColumns><<<blocks, kThreads, kBytes>>>(
        describeInputs(p), ptx::makeTensorMap(p.c, Outbox::kRows), pairs, p.a.columns);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

void launchClustered(const Product& p) {
    const unsigned clusters = primer::deviceAttribute(cudaDevAttrMultiProcessorCount) / kBlocks;
    // The clusters work in waves, and a last wave with few tiles takes as long as a full one. So
    // narrower tiles can finish sooner, although each costs a little more per column.
    const auto cost = [&](int width) {
        return size_t{primer::blocksFor(pairsOf(p, width).count(), clusters)} * (width + 16);
    };
    if (cost(256) <= std::min(cost(224), cost(128))) {
        launchWithWidth<256>(p, clusters);
    } else if (cost(224) <= cost(128)) {
        launchWithWidth<224>(p, clusters);
    } else {
        launchWithWidth<128>(p, clusters);
    }
}

}  // namespace tensor_matmul
