// Each tile of the weights is read the wrong way round.
// Diagnosis: wrong-values

#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda;

constexpr int kTile = 16;
constexpr int kLanes = 32;

__global__ void computeTile(int inputs, int outputs, const half* x, const half* weights,
                            const float* bias, float* y) {
    const int firstRow = blockIdx.y * kTile;
    const int firstOutput = blockIdx.x * kTile;

    wmma::fragment<wmma::matrix_a, kTile, kTile, kTile, half, wmma::row_major> a;
    wmma::fragment<wmma::matrix_b, kTile, kTile, kTile, half, wmma::row_major> b;
    wmma::fragment<wmma::accumulator, kTile, kTile, kTile, float> sums;
    wmma::fill_fragment(sums, 0.0F);
    for (int input = 0; input < inputs; input += kTile) {
        wmma::load_matrix_sync(a, x + firstRow * inputs + input, inputs);
        wmma::load_matrix_sync(b, weights + firstOutput * inputs + input, inputs);
        wmma::mma_sync(sums, a, b, sums);
    }

    __shared__ __align__(32) float tile[kTile][kTile];
    wmma::store_matrix_sync(&tile[0][0], sums, kTile, wmma::mem_row_major);
    __syncwarp();
    for (int cell = threadIdx.x; cell < kTile * kTile; cell += kLanes) {
        const int row = cell / kTile;
        const int column = cell % kTile;
        const float value = tile[row][column] + bias[firstOutput + column];
        y[(firstRow + row) * outputs + firstOutput + column] = fmaxf(value, 0);
    }
}

void denseLayer(int rows, int inputs, int outputs, const half* x, const half* weights,
                const float* bias, float* y) {
    const dim3 tiles(outputs / kTile, rows / kTile);
    computeTile<<<tiles, kLanes>>>(inputs, outputs, x, weights, bias, y);
}
