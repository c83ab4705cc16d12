// Variant 3: mma.sync and ldmatrix, the instructions beneath WMMA. They let us choose the layout in
// shared memory, and they say which thread holds which sum. warp_tile.cuh has the inner loop.
#include "primer/grid.hpp"
#include "primer/ptx/tile_copy.cuh"
#include "warp_tile.cuh"

namespace tensor_matmul {
namespace {

constexpr int kTileColumns = 128;
constexpr int kThreads = WarpTile<kTileColumns>::kThreads;

__global__ void __launch_bounds__(kThreads) multiplySwizzled(Product p) {
    __shared__ Slice<kTileColumns> slice;
    const int top = primer::blockRow() * kTileRows;
    const int left = blockIdx.x * kTileColumns;

    WarpTile<kTileColumns> sums;
    for (int start = 0; start < p.a.columns; start += kSliceDepth) {
        ptx::copyTile<kThreads>(slice.a, p.a, top, start);
        ptx::copyTile<kThreads>(slice.b, p.b, start, left);
        __syncthreads();  // the slice is complete
        sums.addProductOf(slice);
        __syncthreads();  // every warp has finished with it
    }
    sums.store(p.c, top, left);
}

}  // namespace

void launchSwizzled(const Product& p) {
    const dim3 blocks = primer::gridFor(p.c.columns, p.c.rows, kTileColumns, kTileRows);
    multiplySwizzled<<<blocks, kThreads>>>(p);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace tensor_matmul
