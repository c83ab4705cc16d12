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
constexpr int kThin = 64;  // a tile with no more rows or columns than this inside C is thin

template <int kColumns>
struct Shared {
    static constexpr int kStages = 192 * 1024 / sizeof(Slice<kColumns>);
    ptx::Ring<Slice<kColumns>, kStages, kBlocks> ring;
    Outbox outboxes[kConsumerWarps];
};

template <int kColumns>
__global__ void PRIMER_CLUSTER_OF(kBlocks) __launch_bounds__(kThreads)
    multiplyClustered(const __grid_constant__ Inputs inputs, const __grid_constant__ CUtensorMap c,
                      TileOrder pairs, int rows, int columns, int depth) {
    auto& ring = ptx::dynamicShared<Shared<kColumns>>().ring;
    const int rank = blockIdx.x % kBlocks;  // 0 computes the upper tile of a pair, and 1 the lower
    if (threadIdx.x == 0) ring.init(kConsumerWarps);
    ptx::syncCluster();  // both rings are ready

    unsigned turn = 0;
    if (isConsumer()) {
        const int warp = threadIdx.x / 32;
        Outbox& outbox = ptx::dynamicShared<Shared<kColumns>>().outboxes[warp];
        ptx::Sums sums[kColumns / 8];
        auto& firstSums = reinterpret_cast<ptx::Sums(&)[kThin / 8]>(sums);
        for (unsigned t = blockIdx.x / kBlocks; t < pairs.count(); t += gridDim.x / kBlocks) {
            const ptx::Corner pair = pairs[t];
            const int top = pair.row + kTileRows * rank;
            // At the edges of C, a warpgroup may need few of its sums, or none of them.
            if (columns - pair.column <= kThin || top + 64 * int(ptx::warpgroupIndex()) >= rows) {
                consumeTile(firstSums, ring, turn, slicesIn(depth));
                outbox.send(firstSums, c, top + 16 * warp, pair.column);
            } else {
                consumeTile(sums, ring, turn, slicesIn(depth));
                outbox.send(sums, c, top + 16 * warp, pair.column);
            }
        }
        outbox.waitUntilEmpty();
    } else if (threadIdx.x == kConsumers) {
        for (unsigned t = blockIdx.x / kBlocks; t < pairs.count(); t += gridDim.x / kBlocks) {
            const ptx::Corner pair = pairs[t];
            // Boxes that would only feed sums outside C are not loaded.
            const int top = pair.row + kTileRows * rank;
            const int panels =
                (min(columns - pair.column, kColumns) + ptx::kPanel - 1) / ptx::kPanel;
            const int halves = ((top < rows ? kTileRows : 0) + panels * ptx::kPanel) * kSliceDepth;
            for (int start = 0; start < depth; start += kSliceDepth, ++turn) {
                Slice<kColumns>& slice = ring.startFilling(turn, halves * sizeof(half));
                ptx::Barrier& filled = ring.filled(turn);
                if (top < rows) ptx::loadBox(&slice.a, inputs.a, {top, start}, filled);
                for (int i = rank; i < panels; i += kBlocks) {
                    const ptx::Corner panel{start, pair.column + i * ptx::kPanel};
                    ptx::multicastBox(slice.b.panels[i], inputs.b, panel, filled, kBlocks);
                }
            }
        }
    }
    ptx::syncCluster();  // a block must not end while the other can still arrive at its barriers
}

template <int kColumns>
void launchWithWidth(const Product& p, unsigned clusters) {
    const TileOrder pairs(p.c.rows, p.c.columns, kBlocks * kTileRows, kColumns);
    const unsigned blocks = kBlocks * std::min(pairs.count(), clusters);
    constexpr size_t kBytes = sizeof(Shared<kColumns>);
    ptx::allowSharedBytes(multiplyClustered<kColumns>, kBytes);
    multiplyClustered<kColumns>
        <<<blocks, kThreads, kBytes>>>(describeInputs(p), ptx::makeTensorMap(p.c, Outbox::kRows),
                                       pairs, p.c.rows, p.c.columns, p.a.columns);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

void launchClustered(const Product& p) {
    const unsigned clusters = primer::deviceAttribute(cudaDevAttrMultiProcessorCount) / kBlocks;
    // The clusters work in waves, and a last wave with few tiles takes as long as a full one. So
    // narrower tiles can finish sooner, although each costs more per column. A wave that has only
    // thin tiles counts as half a wave.
    const auto waves = [&](int width, int margin) {
        const TileOrder pairs(std::max(p.c.rows - margin, 1), std::max(p.c.columns - margin, 1),
                              kBlocks * kTileRows, width);
        return size_t{primer::blocksFor(pairs.count(), clusters)};
    };
    const auto cost = [&](int width) {
        return (waves(width, 0) + waves(width, kThin)) * (width + 64);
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
