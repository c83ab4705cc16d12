// What the variants from `vectorised` on have in common: their tiles, and one thread's sums.
// A quad is four neighbouring floats, which a thread moves with one 16-byte load or store.
#pragma once

#include "matrix_mul.hpp"
#include "primer/grid.hpp"

namespace matrix_mul {

// A block computes kRows x kColumns of C, and each thread kOwnRows x kOwnColumns of that.
// They go through the depth in slices of kDepth.
template <int kTileRows, int kTileColumns, int kSliceDepth, int kThreadRows, int kThreadColumns>
struct Tiling {
    static constexpr int kRows = kTileRows;
    static constexpr int kColumns = kTileColumns;
    static constexpr int kDepth = kSliceDepth;
    static constexpr int kOwnRows = kThreadRows;
    static constexpr int kOwnColumns = kThreadColumns;
    static constexpr int kThreads = kRows / kOwnRows * (kColumns / kOwnColumns);

    static dim3 blocksFor(const Product& p) {
        return primer::gridFor(p.columns, p.rows, kColumns, kRows);
    }

    // Where this block's tile starts in C.
    static __device__ size_t top() { return primer::blockRow() * kRows; }
    static __device__ size_t left() { return size_t{blockIdx.x} * kColumns; }
};

// One slice's inputs, in shared memory. A is stored transposed, so that a thread finds four rows
// in one quad. The padding avoids bank conflicts when the threads transpose it.
template <typename T>
struct alignas(16) Slice {
    float a[T::kDepth][T::kRows + 4];
    float b[T::kDepth][T::kColumns];
};

// A thread's sums are patches of 4 x 4. The patches of a warp's 4 x 8 lanes lie side by side, so
// that the lanes read neighbouring quads.
template <typename T>
class ThreadTile {
public:
    // The thread's inputs for one step of the depth.
    struct Values {
        float a[T::kOwnRows];
        float b[T::kOwnColumns];
    };

    __device__ Values load(const Slice<T>& slice, int k) const {
        Values v;
#pragma unroll
        for (int i = 0; i < T::kOwnRows; i += 4)
            readQuad(&slice.a[k][y_ + i * kLanesDown], &v.a[i]);
#pragma unroll
        for (int j = 0; j < T::kOwnColumns; j += 4)
            readQuad(&slice.b[k][x_ + j * kLanesAcross], &v.b[j]);
        return v;
    }

    __device__ void addProductOf(const Values& v) {
#pragma unroll
        for (int i = 0; i < T::kOwnRows; ++i) {
#pragma unroll
            for (int n = 0; n < T::kOwnColumns; ++n) {
                // Odd rows run backwards. Each multiply-add then shares an input with the one
                // before it, and the GPU need not read that register again.
                const int j = i % 2 == 0 ? n : T::kOwnColumns - 1 - n;
                sums_[i][j] += v.a[i] * v.b[j];
            }
        }
    }

    __device__ void addProductOf(const Slice<T>& slice) {
#pragma unroll
        for (int k = 0; k < T::kDepth; ++k) addProductOf(load(slice, k));
    }

    // kAligned says that every row of C starts at a multiple of 16 bytes, as a quad must.
    template <bool kAligned>
    __device__ void store(const Product& p) const {
#pragma unroll
        for (int i = 0; i < T::kOwnRows; ++i) {
            const size_t row = T::top() + y_ + i / 4 * 4 * kLanesDown + i % 4;
            if (row >= p.rows) return;
            float* c = &p.c[row * p.columns];
#pragma unroll
            for (int j = 0; j < T::kOwnColumns; j += 4) {
                const size_t column = T::left() + x_ + j * kLanesAcross;
                const float* four = &sums_[i][j];
                // A quad needs four registers in a row. Adding zero copies the sums there, so in
                // the main loop the compiler is free to keep them where they are fastest to read.
                if (kAligned && column < p.columns)
                    *reinterpret_cast<float4*>(&c[column]) =
                        make_float4(four[0] + 0, four[1] + 0, four[2] + 0, four[3] + 0);
#pragma unroll
                for (int n = 0; n < 4; ++n) {
                    if (!kAligned && column + n < p.columns) c[column + n] = four[n];
                }
            }
        }
    }

private:
    static constexpr int kLanesDown = 4;
    static constexpr int kLanesAcross = 8;
    static constexpr int kWarpsAcross = T::kColumns / (kLanesAcross * T::kOwnColumns);

    static __device__ void readQuad(const float* from, float* to) {
        const float4 quad = *reinterpret_cast<const float4*>(from);
        to[0] = quad.x;
        to[1] = quad.y;
        to[2] = quad.z;
        to[3] = quad.w;
    }

    // The corner of this thread's first patch, within the block's tile.
    int y_ = threadIdx.x / 32 / kWarpsAcross * kLanesDown * T::kOwnRows +
             threadIdx.x % 32 / kLanesAcross * 4;
    int x_ = threadIdx.x / 32 % kWarpsAcross * kLanesAcross * T::kOwnColumns +
             threadIdx.x % kLanesAcross * 4;
    float sums_[T::kOwnRows][T::kOwnColumns] = {};
};

}  // namespace matrix_mul
