#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

constexpr int kTile = 16;
constexpr int kLanes = 32;

// Each block is one warp, and computes one tile of y.
__global__ void computeTile(int inputs, int outputs, const half* x, const half* weights,
                            const float* bias, float* y) {
    const int firstRow = blockIdx.y * kTile;
    const int firstOutput = blockIdx.x * kTile;

    wmma::fragment<wmma::accumulator, kTile, kTile, kTile, float> sums;
    wmma::fill_fragment(sums, 0.0F);
    // TODO: add the products of tiles of x and of weights. Then add the bias, and apply ReLU.
    wmma::store_matrix_sync(y + firstRow * outputs + firstOutput, sums, outputs,
                            wmma::mem_row_major);
}

// All four pointers are on the GPU.
void denseLayer(int rows, int inputs, int outputs, const half* x, const half* weights,
                const float* bias, float* y) {
    const dim3 tiles(outputs / kTile, rows / kTile);
    computeTile<<<tiles, kLanes>>>(inputs, outputs, x, weights, bias, y);
}
