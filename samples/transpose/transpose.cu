#include "transpose.hpp"

#include "primer/check.hpp"
#include "primer/grid.hpp"

namespace transpose {

constexpr int kWarp = 32;

// Rung 1: a warp reads 32 neighbours, but writes them a whole row apart. Memory moves in
// 32-byte sectors, so each of those writes costs a sector for the sake of 4 bytes.
__global__ void transposeNaive(const float* in, float* out, size_t rows, size_t columns) {
    const size_t column = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const size_t row = primer::blockRow() * blockDim.y + threadIdx.y;
    if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
}

// Rung 2 (kPadding = 0): turn a tile in shared memory, so that warps read and write neighbours.
// Rung 3 (kPadding = 1): a column of a 32-wide tile lies in one of the 32 banks, which serves one
// thread at a time. One spare float a row spreads the column over all the banks.
template <int kPadding>
__global__ void transposeTiled(const float* in, float* out, size_t rows, size_t columns) {
    __shared__ float tile[kWarp][kWarp + kPadding];
    const size_t left = size_t{blockIdx.x} * kWarp;
    const size_t top = primer::blockRow() * kWarp;
    const unsigned x = threadIdx.x;

    for (unsigned y = threadIdx.y; y < kWarp; y += blockDim.y) {
        if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
    }
    __syncthreads();  // each thread now takes elements that others loaded
    for (unsigned y = threadIdx.y; y < kWarp; y += blockDim.y) {
        if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
    }
}

// Rung 4: give the memory long runs. A tile's rows are twice as long, and neighbouring blocks go
// down the input, so that together they write along the rows of the output.
template <int kTile, int kBlockRows>
__global__ void transposeLongRuns(const float* __restrict__ in, float* __restrict__ out,
                                  size_t rows, size_t columns) {
    __shared__ float tile[kTile][kTile + 1];
    const size_t top = size_t{blockIdx.x} * kTile;
    const size_t left = primer::blockRow() * kTile;
    const unsigned x = threadIdx.x;

    // A fixed count lets the compiler unroll the loop, and start all its loads at once.
#pragma unroll
    for (int step = 0; step < kTile; step += kBlockRows) {
        const unsigned y = threadIdx.y + step;
        const bool inside = top + y < rows && left + x < columns;
        tile[y][x] = inside ? in[(top + y) * columns + left + x] : 0;
    }
    __syncthreads();
#pragma unroll
    for (int step = 0; step < kTile; step += kBlockRows) {
        const unsigned y = threadIdx.y + step;
        if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
    }
}

namespace {

void launchNaive(const float* in, float* out, size_t rows, size_t columns) {
    const dim3 threads(kWarp, 8);
    const dim3 blocks = primer::gridFor(columns, rows, threads.x, threads.y);
    transposeNaive<<<blocks, threads>>>(in, out, rows, columns);
    PRIMER_CHECK_LAUNCH();
}

template <int kPadding>
void launchTiled(const float* in, float* out, size_t rows, size_t columns) {
    const dim3 blocks = primer::gridFor(columns, rows, kWarp, kWarp);
    transposeTiled<kPadding><<<blocks, dim3(kWarp, 8)>>>(in, out, rows, columns);
    PRIMER_CHECK_LAUNCH();
}

template <int kTile, int kBlockRows>
void launchLongRuns(const float* in, float* out, size_t rows, size_t columns) {
    const dim3 blocks = primer::gridFor(rows, columns, kTile, kTile);
    transposeLongRuns<kTile, kBlockRows>
        <<<blocks, dim3(kTile, kBlockRows)>>>(in, out, rows, columns);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

std::vector<primer::Variant<Launch>> variants() {
    return {{"naive", launchNaive},
            {"tiled", launchTiled<0>},
            {"padded", launchTiled<1>},
            {"long-runs", launchLongRuns<64, 8>}};
}

void plainCopy(const float* in, float* out, size_t rows, size_t columns) {
    PRIMER_CHECK(
        cudaMemcpyAsync(out, in, rows * columns * sizeof(float), cudaMemcpyDeviceToDevice));
}

}  // namespace transpose
