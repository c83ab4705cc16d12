// Variant 4: loads and stores move 16 bytes each, so 6 loads feed 128 multiply-adds.
// thread_tile.cuh has the layout that makes this possible.
#include "carrier.cuh"

namespace matrix_mul {
namespace {

using Tile = Tiling<128, 128, 8, 16, 8>;

template <bool kAligned>
__global__ void __launch_bounds__(Tile::kThreads, 2) multiplyVectorised(Product p) {
    __shared__ Slice<Tile> slice;
    Carrier<Tile, kAligned> carrier(p);
    ThreadTile<Tile> sums;

    for (int start = 0; start < int(p.depth); start += Tile::kDepth) {
        carrier.fetch(p);
        carrier.deliver(slice);  // the thread waits here for global memory
        __syncthreads();
        sums.addProductOf(slice);
        __syncthreads();
    }
    sums.store<kAligned>(p);
}

}  // namespace

void launchVectorised(const Product& p) {
    if (hasAlignedRows(p)) {
        multiplyVectorised<true><<<Tile::blocksFor(p), Tile::kThreads>>>(p);
    } else {
        multiplyVectorised<false><<<Tile::blocksFor(p), Tile::kThreads>>>(p);
    }
    PRIMER_CHECK_LAUNCH();
}

}  // namespace matrix_mul
