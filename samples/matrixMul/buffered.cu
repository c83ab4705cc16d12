// Variant 5: double buffering. The next slice is on its way while the threads multiply this one.
#include "carrier.cuh"

namespace matrix_mul {
namespace {

using Tile = Tiling<128, 128, 8, 16, 8>;

template <bool kAligned>
__global__ void __launch_bounds__(Tile::kThreads, 2) multiplyBuffered(Product p) {
    __shared__ Slice<Tile> slices[2];  // one is read while the other is filled
    Carrier<Tile, kAligned> carrier(p);
    ThreadTile<Tile> sums;
    carrier.fetch(p);
    carrier.deliver(slices[0]);
    __syncthreads();

    int current = 0;
    for (int start = 0; start < int(p.depth); start += Tile::kDepth) {
        carrier.fetch(p);
        sums.addProductOf(slices[current]);
        current ^= 1;
        carrier.deliver(slices[current]);  // by now the values have arrived
        __syncthreads();  // one barrier is enough, because no thread reads what another is filling
    }
    sums.store<kAligned>(p);
}

}  // namespace

void launchBuffered(const Product& p) {
    if (hasAlignedRows(p)) {
        multiplyBuffered<true><<<Tile::blocksFor(p), Tile::kThreads>>>(p);
    } else {
        multiplyBuffered<false><<<Tile::blocksFor(p), Tile::kThreads>>>(p);
    }
    PRIMER_CHECK_LAUNCH();
}

}  // namespace matrix_mul
