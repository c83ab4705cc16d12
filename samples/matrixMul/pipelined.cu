// Variant 6: the same idea for shared memory. A thread loads its values one step before it needs
// them, even across the barrier, so it has work to do as soon as the barrier opens.
#include "carrier.cuh"

namespace matrix_mul {
namespace {

using Tile = Tiling<128, 128, 8, 16, 8>;

template <bool kAligned>
__global__ void __launch_bounds__(Tile::kThreads, 2) multiplyPipelined(Product p) {
    __shared__ Slice<Tile> slices[2];
    Carrier<Tile, kAligned> carrier(p);
    ThreadTile<Tile> sums;
    carrier.fetch(p);
    carrier.deliver(slices[0]);
    __syncthreads();

    int current = 0;
    auto now = sums.load(slices[0], 0);
    for (int start = 0; start < int(p.depth); start += Tile::kDepth) {
        carrier.fetch(p);
#pragma unroll
        for (int k = 1; k <= Tile::kDepth; ++k) {
            if (k == Tile::kDepth) {
                // The values for the last step are in registers, so we can move to the next slice.
                current ^= 1;
                carrier.deliver(slices[current]);
                __syncthreads();
            }
            const auto next = sums.load(slices[current], k % Tile::kDepth);
            sums.addProductOf(now);
            now = next;
        }
    }
    sums.store<kAligned>(p);
}

}  // namespace

void launchPipelined(const Product& p) {
    if (hasAlignedRows(p)) {
        multiplyPipelined<true><<<Tile::blocksFor(p), Tile::kThreads>>>(p);
    } else {
        multiplyPipelined<false><<<Tile::blocksFor(p), Tile::kThreads>>>(p);
    }
    PRIMER_CHECK_LAUNCH();
}

}  // namespace matrix_mul
