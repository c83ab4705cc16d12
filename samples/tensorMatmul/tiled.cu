// Variant 2: eight warps share large tiles, so each value from global memory is used 128 times.
#include <mma.h>

#include "primer/grid.hpp"
#include "primer/ptx/tile_copy.cuh"
#include "tensor_matmul.hpp"

namespace tensor_matmul {
namespace {

namespace wmma = nvcuda::wmma;
using primer::ptx::chunkOrZeros;

constexpr int kTile = 128;  // a block computes 128 x 128 of C, and each warp 64 x 32 of that
constexpr int kDepth = 32;
constexpr int kThreads = 256;

__global__ void __launch_bounds__(kThreads, 2) multiplyTiled(Product p) {
    // The 8 halves of padding move each row to other banks than the row above it.
    __shared__ __align__(32) half aTile[kTile][kDepth + 8];
    __shared__ __align__(32) half bTile[kDepth][kTile + 8];
    __shared__ __align__(32) float cTiles[kThreads / 32][16][16];
    const int top = primer::blockRow() * kTile;
    const int left = blockIdx.x * kTile;
    const int warp = threadIdx.x / 32;
    const int warpTop = warp / 4 * 64;
    const int warpLeft = warp % 4 * 32;

    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b[2];
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4][2];
    for (auto& row : sums) {
        for (auto& fragment : row) wmma::fill_fragment(fragment, 0);
    }

    for (int start = 0; start < p.a.columns; start += kDepth) {
        // A thread moves 8 halves at a time, as one uint4.
        for (int i = threadIdx.x * 8; i < kTile * kDepth; i += kThreads * 8) {
            *reinterpret_cast<uint4*>(&aTile[i / kDepth][i % kDepth]) =
                chunkOrZeros(p.a, top + i / kDepth, start + i % kDepth);
            *reinterpret_cast<uint4*>(&bTile[i / kTile][i % kTile]) =
                chunkOrZeros(p.b, start + i / kTile, left + i % kTile);
        }
        __syncthreads();
        for (int k = 0; k < kDepth; k += 16) {
            wmma::load_matrix_sync(b[0], &bTile[k][warpLeft], kTile + 8);
            wmma::load_matrix_sync(b[1], &bTile[k][warpLeft + 16], kTile + 8);
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                wmma::load_matrix_sync(a, &aTile[warpTop + 16 * i][k], kDepth + 8);
                wmma::mma_sync(sums[i][0], a, b[0], sums[i][0]);
                wmma::mma_sync(sums[i][1], a, b[1], sums[i][1]);
            }
        }
        __syncthreads();
    }

    // WMMA does not say which thread holds which sum. To test the edges, we go through memory.
#pragma unroll
    for (int i = 0; i < 4; ++i) {
#pragma unroll
        for (int j = 0; j < 2; ++j) {
            wmma::store_matrix_sync(&cTiles[warp][0][0], sums[i][j], 16, wmma::mem_row_major);
            __syncwarp();
            for (int n = threadIdx.x % 32; n < 16 * 16; n += 32) {
                const int row = top + warpTop + 16 * i + n / 16;
                const int column = left + warpLeft + 16 * j + n % 16;
                if (row < p.c.rows && column < p.c.columns)
                    p.c.data[row * p.c.pitch + column] = cTiles[warp][n / 16][n % 16];
            }
            __syncwarp();
        }
    }
}

}  // namespace

void launchTiled(const Product& p) {
    multiplyTiled<<<primer::gridFor(p.c.columns, p.c.rows, kTile, kTile), kThreads>>>(p);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace tensor_matmul
