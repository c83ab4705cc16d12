// Rung 4: never wait for memory. While a thread multiplies one set of values, it is already
// fetching the next: from global memory a whole slice ahead, from shared memory one step ahead.
#include "matrix_mul.hpp"

#include "primer/check.hpp"
#include "primer/grid.hpp"

namespace matrix_mul {

// A block computes kRows x kColumns of C, kDepth of the sum at a time. A thread's share is made of
// 4 x 4 patches, so that it moves float4s; the patches of a warp's 4 x 8 lanes lie side by side.
template <int kTileRows, int kTileColumns, int kSliceDepth, int kThreadRows, int kThreadColumns,
          int kBlocksAtOnce>
struct Tiling {
    static constexpr int kRows = kTileRows;
    static constexpr int kColumns = kTileColumns;
    static constexpr int kDepth = kSliceDepth;
    static constexpr int kOwnRows = kThreadRows;
    static constexpr int kOwnColumns = kThreadColumns;
    static constexpr int kThreads = kRows / kOwnRows * (kColumns / kOwnColumns);
    static constexpr int kResident = kBlocksAtOnce;
};

constexpr int kLanesDown = 4;
constexpr int kLanesAcross = 8;

// Four neighbours in a row, of which the first `count` exist. The rest are zero.
template <bool kAligned>
__device__ float4 loadQuad(const float* first, int count) {
    if (kAligned) return count > 0 ? *reinterpret_cast<const float4*>(first) : float4{};
    return {count > 0 ? first[0] : 0, count > 1 ? first[1] : 0, count > 2 ? first[2] : 0,
            count > 3 ? first[3] : 0};
}

template <bool kAligned>
__device__ void storeQuad(float* first, int count, const float* values) {
    if (kAligned) {
        if (count > 0)
            *reinterpret_cast<float4*>(first) =
                make_float4(values[0], values[1], values[2], values[3]);
    } else {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            if (i < count) first[i] = values[i];
        }
    }
}

// How many of the `limit` rows or columns from `first` on lie inside the matrix.
__device__ int countInside(size_t first, size_t size, int limit) {
    return first >= size ? 0 : size - first < size_t(limit) ? int(size - first) : limit;
}

// A is stored turned, so that a thread finds four rows side by side. Its padding keeps the threads
// that turn it out of each other's banks.
template <typename T>
struct alignas(16) Slice {
    float a[T::kDepth][T::kRows + 4];
    float b[T::kDepth][T::kColumns];
};

// One thread's part in carrying the next slice from global memory, through registers, to shared.
template <typename T, bool kAligned>
struct Carrier {
    static constexpr int kRowsOfA = T::kThreads / (T::kDepth / 4);  // that the block loads at once
    static constexpr int kRowsOfB = T::kThreads / (T::kColumns / 4);

    const int aRow = threadIdx.x / (T::kDepth / 4);
    const int aColumn = threadIdx.x % (T::kDepth / 4) * 4;
    const int bRow = threadIdx.x / (T::kColumns / 4);
    const int bColumn = threadIdx.x % (T::kColumns / 4) * 4;
    const float* a;
    const float* b;
    int rowsInside;
    int columnsInside;
    float4 fromA[T::kRows / kRowsOfA];
    float4 fromB[T::kDepth / kRowsOfB];

    __device__ Carrier(const Product& p, size_t top, size_t left)
        : a(p.a + (top + aRow) * p.depth + aColumn),
          b(p.b + bRow * p.columns + left + bColumn),
          rowsInside(countInside(top + aRow, p.rows, T::kRows)),
          columnsInside(countInside(left + bColumn, p.columns, 4)) {}

    __device__ void fetch(const Product& p, int depthInside) {
#pragma unroll
        for (int i = 0; i < T::kRows / kRowsOfA; ++i) {
            const int count = i * kRowsOfA < rowsInside ? depthInside - aColumn : 0;
            fromA[i] = loadQuad<kAligned>(a + i * kRowsOfA * p.depth, count);
        }
#pragma unroll
        for (int i = 0; i < T::kDepth / kRowsOfB; ++i) {
            const int count = bRow + i * kRowsOfB < depthInside ? columnsInside : 0;
            fromB[i] = loadQuad<kAligned>(b + i * kRowsOfB * p.columns, count);
        }
        a += T::kDepth;
        b += T::kDepth * p.columns;
    }

    __device__ void deliver(Slice<T>& slice) const {
#pragma unroll
        for (int i = 0; i < T::kRows / kRowsOfA; ++i) {
            slice.a[aColumn + 0][aRow + i * kRowsOfA] = fromA[i].x;
            slice.a[aColumn + 1][aRow + i * kRowsOfA] = fromA[i].y;
            slice.a[aColumn + 2][aRow + i * kRowsOfA] = fromA[i].z;
            slice.a[aColumn + 3][aRow + i * kRowsOfA] = fromA[i].w;
        }
#pragma unroll
        for (int i = 0; i < T::kDepth / kRowsOfB; ++i) {
            *reinterpret_cast<float4*>(&slice.b[bRow + i * kRowsOfB][bColumn]) = fromB[i];
        }
    }
};

// Reads a thread's quads from one row of a slice. Other lanes' quads lie between them.
template <int kLanes, int kCount>
__device__ void readQuads(const float* first, float (&values)[kCount]) {
#pragma unroll
    for (int i = 0; i < kCount; i += 4) {
        const float4 quad = *reinterpret_cast<const float4*>(first + i * kLanes);
        values[i] = quad.x;
        values[i + 1] = quad.y;
        values[i + 2] = quad.z;
        values[i + 3] = quad.w;
    }
}

template <typename T, bool kAligned>
__global__ void __launch_bounds__(T::kThreads, T::kResident) multiplyPipelined(Product p) {
    __shared__ Slice<T> slices[2];  // one is read while the other is filled
    const size_t top = primer::blockRow() * T::kRows;
    const size_t left = size_t{blockIdx.x} * T::kColumns;

    constexpr int kWarpsAcross = T::kColumns / (kLanesAcross * T::kOwnColumns);
    const int warp = threadIdx.x / 32;
    const int lane = threadIdx.x % 32;
    const int y = warp / kWarpsAcross * kLanesDown * T::kOwnRows + lane / kLanesAcross * 4;
    const int x = warp % kWarpsAcross * kLanesAcross * T::kOwnColumns + lane % kLanesAcross * 4;

    float sums[T::kOwnRows][T::kOwnColumns] = {};
    float a[2][T::kOwnRows];  // likewise
    float b[2][T::kOwnColumns];

    Carrier<T, kAligned> carrier(p, top, left);
    carrier.fetch(p, countInside(0, p.depth, T::kDepth));
    carrier.deliver(slices[0]);
    __syncthreads();
    readQuads<kLanesDown>(&slices[0].a[0][y], a[0]);
    readQuads<kLanesAcross>(&slices[0].b[0][x], b[0]);

    int current = 0;
    for (int depthLeft = int(p.depth); depthLeft > 0; depthLeft -= T::kDepth) {
        carrier.fetch(p, depthLeft - T::kDepth);
#pragma unroll
        for (int k = 0; k < T::kDepth; ++k) {
            if (k == T::kDepth - 1) {
                // The last step's values are in registers already, so this slice is finished with.
                current ^= 1;
                carrier.deliver(slices[current]);
                __syncthreads();
            }
            readQuads<kLanesDown>(&slices[current].a[(k + 1) % T::kDepth][y], a[(k + 1) % 2]);
            readQuads<kLanesAcross>(&slices[current].b[(k + 1) % T::kDepth][x], b[(k + 1) % 2]);
#pragma unroll
            for (int i = 0; i < T::kOwnRows; ++i) {
#pragma unroll
                for (int j = 0; j < T::kOwnColumns; ++j) sums[i][j] += a[k % 2][i] * b[k % 2][j];
            }
        }
    }

#pragma unroll
    for (int i = 0; i < T::kOwnRows; ++i) {
        const size_t row = top + y + i / 4 * 4 * kLanesDown + i % 4;
#pragma unroll
        for (int j = 0; j < T::kOwnColumns; j += 4) {
            const size_t column = left + x + j * kLanesAcross;
            const int count = row < p.rows ? countInside(column, p.columns, 4) : 0;
            storeQuad<kAligned>(p.c + row * p.columns + column, count, &sums[i][j]);
        }
    }
}

namespace {

template <typename T>
void launchWith(const Product& p) {
    const dim3 blocks = primer::gridFor(p.columns, p.rows, T::kColumns, T::kRows);
    // A float4 must start at a multiple of 16 bytes, so every row has to.
    if (p.depth % 4 == 0 && p.columns % 4 == 0) {
        multiplyPipelined<T, true><<<blocks, T::kThreads>>>(p);
    } else {
        multiplyPipelined<T, false><<<blocks, T::kThreads>>>(p);
    }
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

void launchPipelined(const Product& product) {
    using Large = Tiling<128, 128, 8, 8, 16, 2>;
    using Small = Tiling<64, 128, 16, 8, 4, 2>;
    // Large tiles load the least, but a small product has too few to keep the whole GPU busy.
    const dim3 tiles =
        primer::gridFor(product.columns, product.rows, Large::kColumns, Large::kRows);
    const size_t multiprocessors = primer::deviceAttribute(cudaDevAttrMultiProcessorCount);
    if (size_t{tiles.x} * tiles.y > multiprocessors) {
        launchWith<Large>(product);
    } else {
        launchWith<Small>(product);
    }
}

}  // namespace matrix_mul
