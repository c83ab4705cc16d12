// Variant 1: one warp computes one 16 x 16 tile of C on the tensor cores, through the WMMA API.
#include <mma.h>

#include <algorithm>

#include "primer/grid.hpp"
#include "tensor_matmul.hpp"

namespace tensor_matmul {
namespace {

namespace wmma = nvcuda::wmma;

__device__ half elementOrZero(const Matrix<const half>& m, int row, int column) {
    return row < m.rows && column < m.columns ? m.data[row * m.pitch + column] : __float2half(0);
}

// A block is one warp, arranged as 16 x 2 threads.
__global__ void multiplyWithWmma(Product p) {
    // WMMA reads and writes only whole tiles. A tile may hang over the edge of a matrix, so it
    // passes through shared memory, where we can fill the missing part with zeros.
    __shared__ __align__(32) half aTile[16][16];
    __shared__ __align__(32) half bTile[16][16];
    __shared__ __align__(32) float cTile[16][16];
    const int x = threadIdx.x;
    const int left = blockIdx.x * 16;

    // This loop runs once, unless C has more rows of tiles than a grid can have.
    for (int top = blockIdx.y * 16; top < p.c.rows; top += gridDim.y * 16) {
        // A fragment is a tile that is spread over the registers of the warp's 32 threads.
        wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
        wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> b;
        wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
        wmma::fill_fragment(sums, 0);

        for (int start = 0; start < p.a.columns; start += 16) {
            for (int y = threadIdx.y; y < 16; y += 2) {
                aTile[y][x] = elementOrZero(p.a, top + y, start + x);
                bTile[y][x] = elementOrZero(p.b, start + y, left + x);
            }
            __syncwarp();
            wmma::load_matrix_sync(a, &aTile[0][0], 16);
            wmma::load_matrix_sync(b, &bTile[0][0], 16);
            wmma::mma_sync(sums, a, b, sums);  // 4,096 multiply-adds
            __syncwarp();
        }

        wmma::store_matrix_sync(&cTile[0][0], sums, 16, wmma::mem_row_major);
        __syncwarp();
        for (int y = threadIdx.y; y < 16; y += 2) {
            if (top + y < p.c.rows && left + x < p.c.columns)
                p.c.data[(top + y) * p.c.pitch + left + x] = cTile[y][x];
        }
    }
}

}  // namespace

void launchWmma(const Product& p) {
    const dim3 blocks(primer::blocksFor(p.c.columns, 16),
                      std::min(primer::blocksFor(p.c.rows, 16), 65535U));
    multiplyWithWmma<<<blocks, dim3(16, 2)>>>(p);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace tensor_matmul
