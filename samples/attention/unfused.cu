// Variant 1: the formula as it is written, in three kernels. They pass a length x length matrix of
// scores through global memory, for one head at a time.
#include <cmath>

#include "attention.hpp"
#include "primer/grid.hpp"

namespace attention {
namespace {

constexpr int kTile = 16;

// scores = Q K^T / sqrt(width). This is matrixMul's tiled kernel.
__global__ void computeScores(const half* q, const half* k, float* scores, Shape shape) {
    __shared__ float qTile[kTile][kTile];
    __shared__ float kTileT[kTile][kTile + 1];  // transposed, and padded to avoid bank conflicts
    const size_t length = shape.length;
    const unsigned x = threadIdx.x;
    const unsigned y = threadIdx.y;
    const size_t query = blockIdx.y * kTile + y;
    const size_t firstKey = blockIdx.x * kTile;

    float sum = 0;
    for (int start = 0; start < shape.width; start += kTile) {
        qTile[y][x] = query < length ? float(q[query * shape.width + start + x]) : 0;
        kTileT[x][y] =
            firstKey + y < length ? float(k[(firstKey + y) * shape.width + start + x]) : 0;
        __syncthreads();
        for (int i = 0; i < kTile; ++i) sum += qTile[y][i] * kTileT[i][x];
        __syncthreads();
    }
    const size_t key = firstKey + x;
    if (query >= length || key >= length) return;
    scores[query * length + key] =
        shape.causal && key > query ? -INFINITY : sum * rsqrtf(shape.width);
}

// One warp turns one row of scores into weights that add up to 1.
__global__ void normaliseRows(float* scores, int length) {
    float* row = scores + size_t{blockIdx.x} * length;
    float maximum = -INFINITY;
    for (int i = threadIdx.x; i < length; i += 32) maximum = fmaxf(maximum, row[i]);
    for (int gap = 16; gap > 0; gap /= 2)
        maximum = fmaxf(maximum, __shfl_xor_sync(0xffffffff, maximum, gap));

    float sum = 0;
    for (int i = threadIdx.x; i < length; i += 32) sum += expf(row[i] - maximum);
    for (int gap = 16; gap > 0; gap /= 2) sum += __shfl_xor_sync(0xffffffff, sum, gap);

    for (int i = threadIdx.x; i < length; i += 32) row[i] = expf(row[i] - maximum) / sum;
}

// out = weights V.
__global__ void weighValues(const float* weights, const half* v, half* out, Shape shape) {
    __shared__ float weightTile[kTile][kTile];
    __shared__ float vTile[kTile][kTile];
    const size_t length = shape.length;
    const unsigned x = threadIdx.x;
    const unsigned y = threadIdx.y;
    const size_t query = blockIdx.y * kTile + y;
    const size_t column = blockIdx.x * kTile + x;

    float sum = 0;
    for (size_t start = 0; start < length; start += kTile) {
        weightTile[y][x] =
            query < length && start + x < length ? weights[query * length + start + x] : 0;
        vTile[y][x] = start + y < length ? float(v[(start + y) * shape.width + column]) : 0;
        __syncthreads();
        for (int i = 0; i < kTile; ++i) sum += weightTile[y][i] * vTile[i][x];
        __syncthreads();
    }
    if (query < length) out[query * shape.width + column] = half(sum);
}

}  // namespace

void launchUnfused(const Tensors& t, cudaStream_t stream) {
    const Shape shape = t.shape;
    const unsigned tiles = primer::blocksFor(shape.length, kTile);
    const dim3 threads(kTile, kTile);
    for (size_t head = 0; head < size_t(shape.heads); ++head) {
        const size_t first = head * shape.length * shape.width;
        computeScores<<<dim3(tiles, tiles), threads, 0, stream>>>(t.q + first, t.k + first,
                                                                  t.scores, shape);
        normaliseRows<<<shape.length, 32, 0, stream>>>(t.scores, shape.length);
        weighValues<<<dim3(shape.width / kTile, tiles), threads, 0, stream>>>(t.scores, t.v + first,
                                                                              t.out + first, shape);
        PRIMER_CHECK_LAUNCH();
    }
}

}  // namespace attention
