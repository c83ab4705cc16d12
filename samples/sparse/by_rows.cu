// The three variants that share out the work by rows.
#include <stdexcept>

#include "primer/grid.hpp"
#include "sparse.hpp"

namespace sparse {

constexpr int kThreads = 256;

// Variant 1: a thread for each row. The lanes of a warp read 32 different rows, so their loads are
// not coalesced. They also all wait for the lane that has the longest row.
__global__ void spmvThreadPerRow(Csr a, const float* x, float* y) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.rows) return;

    const int end = a.rowStart[row + 1];
    float sum = 0;
    for (int i = a.rowStart[row]; i < end; ++i) sum += a.values[i] * x[a.columns[i]];
    y[row] = sum;
}

// Variant 2: a warp for each row. Neighbouring lanes read neighbouring nonzeros, and a long row
// takes 32 times fewer steps. But a short row leaves most of the lanes idle.
__global__ void spmvWarpPerRow(Csr a, const float* x, float* y) {
    const int row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
    const int lane = threadIdx.x % 32;
    if (row >= a.rows) return;  // all 32 lanes leave together

    const int end = a.rowStart[row + 1];
    float sum = 0;
    for (int i = a.rowStart[row] + lane; i < end; i += 32) sum += a.values[i] * x[a.columns[i]];
    for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(0xffffffff, sum, half);
    if (lane == 0) y[row] = sum;
}

// Variant 3: a thread for each row again, but in the ELL format. The same slot of neighbouring rows
// is at neighbouring addresses, so the loads are coalesced.
__global__ void spmvEll(Ell a, const float* x, float* y) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.rows) return;

    float sum = 0;
    for (int slot = 0; slot < a.width; ++slot) {
        const size_t i = size_t(slot) * a.rows + row;
        const int column = a.columns[i];
        const float value = a.values[i];
        sum += value * (column == kPadding ? 0 : x[column]);
    }
    y[row] = sum;
}

void launchThreadPerRow(const Matrix& a, const float* x, float* y) {
    spmvThreadPerRow<<<primer::blocksFor(a.csr.rows, kThreads), kThreads>>>(a.csr, x, y);
    PRIMER_CHECK_LAUNCH();
}

void launchWarpPerRow(const Matrix& a, const float* x, float* y) {
    spmvWarpPerRow<<<primer::blocksFor(a.csr.rows, kThreads / 32), kThreads>>>(a.csr, x, y);
    PRIMER_CHECK_LAUNCH();
}

void launchEll(const Matrix& a, const float* x, float* y) {
    if (a.ell.rows != a.csr.rows) throw std::invalid_argument("this matrix has no ELL form");
    spmvEll<<<primer::blocksFor(a.ell.rows, kThreads), kThreads>>>(a.ell, x, y);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace sparse
