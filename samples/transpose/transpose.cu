#include "transpose.hpp"

#include "primer/check.hpp"
#include "primer/grid.hpp"

namespace transpose {

constexpr int kWarp = 32;

// Variant 1: a warp reads 32 neighbouring floats, but writes them a whole row apart. Memory moves
// in 32-byte sectors, so each of those writes uses only 4 bytes of a sector.
// `firstRow` is 0, unless the matrix is so tall that it takes several launches.
__global__ void transposeNaive(const float* in, float* out, size_t rows, size_t columns,
                               size_t firstRow) {
    const size_t column = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const size_t row = firstRow + blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns) out[column * rows + row] = in[row * columns + column];
}

// Variant 2 (kPadding = 0): transpose a tile in shared memory, so that a warp's reads and writes
// both go along a row.
// Variant 3 (kPadding = 1): a column of a 32-wide tile lies in one of the 32 banks, which serves
// one thread at a time. One spare float per row spreads the column over all the banks.
template <int kPadding>
__global__ void transposeTiled(const float* in, float* out, size_t rows, size_t columns,
                               size_t firstRow) {
    __shared__ float tile[kWarp][kWarp + kPadding];
    const size_t left = size_t{blockIdx.x} * kWarp;
    const size_t top = firstRow + blockIdx.y * kWarp;
    const unsigned x = threadIdx.x;

    for (unsigned y = threadIdx.y; y < kWarp; y += blockDim.y) {
        if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
    }
    __syncthreads();  // below, each thread reads elements that other threads loaded
    for (unsigned y = threadIdx.y; y < kWarp; y += blockDim.y) {
        if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
    }
}

// Variant 4: DRAM is fastest with long runs of neighbouring addresses. So a tile's rows are twice
// as long, and neighbouring blocks go down the input, which makes them write along a row of the
// output.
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
    for (const primer::Band& band : primer::bandsFor(columns, rows, threads.x, threads.y)) {
        transposeNaive<<<band.blocks, threads>>>(in, out, rows, columns, band.top);
        PRIMER_CHECK_LAUNCH();
    }
}

template <int kPadding>
void launchTiled(const float* in, float* out, size_t rows, size_t columns) {
    const dim3 threads(kWarp, 8);
    for (const primer::Band& band : primer::bandsFor(columns, rows, kWarp, kWarp)) {
        transposeTiled<kPadding><<<band.blocks, threads>>>(in, out, rows, columns, band.top);
        PRIMER_CHECK_LAUNCH();
    }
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
