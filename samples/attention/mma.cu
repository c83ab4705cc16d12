// Variant 3: the same algorithm, with both products on the tensor cores. warp_queries.cuh has the
// products, and strip.cuh has the softmax between them.
#include "primer/ptx/tile_copy.cuh"
#include "warp_queries.cuh"

namespace attention {
namespace {

template <int kWidth>
using Warp = WarpQueries<kWidth, 1>;

template <int kWidth>
__global__ void __launch_bounds__(Warp<kWidth>::kThreads) attendWithMma(Tensors t) {
    constexpr int kThreads = Warp<kWidth>::kThreads;
    __shared__ typename Warp<kWidth>::Tiles tiles;
    const QueryTile tile = queryTileAt(blockIdx.x, t.shape, Warp<kWidth>::kQueries);
    ptx::copyTile<kThreads>(tiles.q, tile.headOf(t.q, t.shape), tile.first, 0);

    Warp<kWidth> warp;
    for (int start = 0; start < tile.keysSeen; start += kKeys) {
        ptx::copyTile<kThreads>(tiles.k, tile.headOf(t.k, t.shape), start, 0);
        ptx::copyTile<kThreads>(tiles.v, tile.headOf(t.v, t.shape), start, 0);
        __syncthreads();
        warp.weighKeys(tiles, tile.first, start, t.shape);
        warp.addValues(tiles);
        __syncthreads();
    }
    warp.store(tile.headOf(t.out, t.shape), tile.first);
}

template <int kWidth>
void launchWithWidth(const Tensors& t, cudaStream_t stream) {
    const unsigned blocks = countQueryTiles(t.shape, Warp<kWidth>::kQueries);
    attendWithMma<kWidth><<<blocks, Warp<kWidth>::kThreads, 0, stream>>>(t);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

void launchMma(const Tensors& t, cudaStream_t stream) {
    t.shape.width == 64 ? launchWithWidth<64>(t, stream) : launchWithWidth<128>(t, stream);
}

}  // namespace attention
