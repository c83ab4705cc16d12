#include "ptx.cuh"

constexpr int kSide = 128;  // a block's tile of c is kSide x kSide, and a warp has a quarter of it
constexpr int BK = 32;
constexpr int kThreads = 128;
constexpr unsigned kStages = 3;

// A chunk is 8 halves, or 16 bytes. A row has 4 of them, so two rows cover the 32 banks once. The
// swizzle changes with every second row, so the same chunk from 8 rows also covers them once.
// It repeats after 8 rows, so the callers work it out once, and then add whole rows.
__device__ half* chunkAt(half* tile, int row, int chunk) {
    return tile + row * BK + (chunk ^ (row / 2 % 4)) * 8;
}

// Starts to copy kSide rows of `matrix`, and BK of their columns. A row past the end repeats the
// last one, which does no harm, because its sums are never stored.
__device__ void copyTile(half* tile, const half* matrix, int rows, int k, int firstRow, int start) {
    const int chunk = threadIdx.x % 4;
    half* place = chunkAt(tile, threadIdx.x / 4, chunk);
#pragma unroll
    for (int pass = 0; pass < kSide * 4 / kThreads; ++pass) {
        const int row = pass * kThreads / 4 + threadIdx.x / 4;
        const unsigned offset = min(firstRow + row, rows - 1) * k + start + chunk * 8;
        cpAsync(place + pass * kThreads / 4 * BK, matrix + offset);
    }
}

// Adds the product of 64 rows of tileA, from `rowA` on, and 64 rows of tileB, from `rowB` on.
__device__ void multiplyTiles(float (&accumulator)[4][8][4], half* tileA, int rowA, half* tileB,
                              int rowB) {
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int chunk = 0; chunk < BK / 8; chunk += 2) {
        const half* firstA = chunkAt(tileA, rowA + lane % 16, chunk + lane / 16);
        const half* firstB = chunkAt(tileB, rowB + lane / 16 * 8 + lane % 8, chunk + lane / 8 % 2);
        uint32_t a[4][4];
        uint32_t b[4][4];  // each holds two fragments of 16 x 8
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            ldmatrixX4(a[i], firstA + 16 * i * BK);
            ldmatrixX4(b[i], firstB + 16 * i * BK);
        }
#pragma unroll
        for (int i = 0; i < 4; ++i) {
#pragma unroll
            for (int j = 0; j < 4; ++j) {
                mmaSync(accumulator[i][2 * j], a[i], b[j][0], b[j][1]);
                mmaSync(accumulator[i][2 * j + 1], a[i], b[j][2], b[j][3]);
            }
        }
    }
}

// Stores a warp's 64 x 64 sums. Of each 16 x 8 of them, a lane has two pairs, 8 rows apart.
__device__ void storeSums(const float (&accumulator)[4][8][4], float* c, int m, int n, int top,
                          int left) {
    const int lane = threadIdx.x % 32;
#pragma unroll
    for (int i = 0; i < 8; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j) {
            const int row = top + 8 * i + lane / 4;
            const int column = left + 8 * j + lane % 4 * 2;
            const float* pair = &accumulator[i / 2][j][i % 2 * 2];
            if (row < m && column < n)
                *reinterpret_cast<float2*>(c + row * n + column) = make_float2(pair[0], pair[1]);
        }
    }
}

__global__ void __launch_bounds__(kThreads, 2)
    multiply(int m, int n, int k, const half* a, const half* b, float* c) {
    __shared__ __align__(128) half tilesA[kStages][kSide * BK];
    __shared__ __align__(128) half tilesB[kStages][kSide * BK];
    const int top = blockIdx.y * kSide;
    const int left = blockIdx.x * kSide;
    const int warpTop = threadIdx.x / 64 * 64;
    const int warpLeft = threadIdx.x / 32 % 2 * 64;
    const int tiles = k / BK;

    // Past the last K tile, the group is empty. The wait below counts groups, so it needs them all.
    const auto startCopy = [&](int tile) {
        if (tile < tiles) {
            copyTile(tilesA[tile % kStages], a, m, k, top, tile * BK);
            copyTile(tilesB[tile % kStages], b, n, k, left, tile * BK);
        }
        cpAsyncCommitGroup();
    };

    float accumulator[4][8][4] = {};
    for (unsigned tile = 0; tile < kStages - 1; ++tile) startCopy(tile);
    for (int tile = 0; tile < tiles; ++tile) {
        cpAsyncWaitGroup<kStages - 2>();
        // Now every thread's part of this K tile has come, and the last one's stage is free.
        __syncthreads();
        startCopy(tile + kStages - 1);
        const int stage = tile % kStages;
        multiplyTiles(accumulator, tilesA[stage], warpTop, tilesB[stage], warpLeft);
    }
    storeSums(accumulator, c, m, n, top + warpTop, left + warpLeft);
}

// All three pointers are on the GPU.
void multiplyByTranspose(int m, int n, int k, const half* a, const half* b, float* c) {
    const dim3 blocks((n + kSide - 1) / kSide, (m + kSide - 1) / kSide);
    multiply<<<blocks, kThreads>>>(m, n, k, a, b, c);
}
