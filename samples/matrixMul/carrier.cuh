// One thread's part in carrying a slice from global memory, through registers, to shared memory.
#pragma once

#include "thread_tile.cuh"

namespace matrix_mul {

// A quad must start at a multiple of 16 bytes. If some rows do not, we load single floats.
inline bool hasAlignedRows(const Product& p) {
    return p.depth % 4 == 0 && p.columns % 4 == 0;
}

// The quad that starts at `index`. Only its first `count` floats exist, and the rest read as zero.
template <bool kAligned>
__device__ float4 loadQuad(const float* matrix, size_t index, int count) {
    if (kAligned) return count > 0 ? *reinterpret_cast<const float4*>(&matrix[index]) : float4{};
    return {count > 0 ? matrix[index] : 0, count > 1 ? matrix[index + 1] : 0,
            count > 2 ? matrix[index + 2] : 0, count > 3 ? matrix[index + 3] : 0};
}

// How many of the `limit` rows or columns from `first` on lie inside the matrix.
inline __device__ int countInside(size_t first, size_t size, int limit) {
    return first >= size ? 0 : size - first < size_t(limit) ? int(size - first) : limit;
}

template <typename T, bool kAligned>
class Carrier {
public:
    __device__ explicit Carrier(const Product& p)
        : aIndex_((T::top() + aRow_) * p.depth + aColumn_),
          bIndex_(bRow_ * p.columns + T::left() + bColumn_),
          rowsInside_(countInside(T::top() + aRow_, p.rows, T::kRows)),
          columnsInside_(countInside(T::left() + bColumn_, p.columns, 4)),
          depthLeft_(int(p.depth)) {}

    // Starts to load the next slice. The thread does not wait until it uses the values.
    __device__ void fetch(const Product& p) {
#pragma unroll
        for (int i = 0; i < T::kRows; i += kRowsOfA) {
            const int count = i < rowsInside_ ? depthLeft_ - aColumn_ : 0;
            fromA_[i / kRowsOfA] = loadQuad<kAligned>(p.a, aIndex_ + i * p.depth, count);
        }
#pragma unroll
        for (int i = 0; i < T::kDepth; i += kRowsOfB) {
            const int count = bRow_ + i < depthLeft_ ? columnsInside_ : 0;
            fromB_[i / kRowsOfB] = loadQuad<kAligned>(p.b, bIndex_ + i * p.columns, count);
        }
        aIndex_ += T::kDepth;
        bIndex_ += T::kDepth * p.columns;
        depthLeft_ -= T::kDepth;
    }

    __device__ void deliver(Slice<T>& slice) const {
#pragma unroll
        for (int i = 0; i < T::kRows; i += kRowsOfA) {
            const float4& quad = fromA_[i / kRowsOfA];
            slice.a[aColumn_ + 0][aRow_ + i] = quad.x;
            slice.a[aColumn_ + 1][aRow_ + i] = quad.y;
            slice.a[aColumn_ + 2][aRow_ + i] = quad.z;
            slice.a[aColumn_ + 3][aRow_ + i] = quad.w;
        }
#pragma unroll
        for (int i = 0; i < T::kDepth; i += kRowsOfB)
            *reinterpret_cast<float4*>(&slice.b[bRow_ + i][bColumn_]) = fromB_[i / kRowsOfB];
    }

private:
    static constexpr int kRowsOfA = 4 * T::kThreads / T::kDepth;  // that the block loads at once
    static constexpr int kRowsOfB = 4 * T::kThreads / T::kColumns;

    int aRow_ = 4 * threadIdx.x / T::kDepth;
    int aColumn_ = 4 * threadIdx.x % T::kDepth;
    int bRow_ = 4 * threadIdx.x / T::kColumns;
    int bColumn_ = 4 * threadIdx.x % T::kColumns;
    // Indices and not pointers, because C++ does not allow a pointer far outside its array.
    size_t aIndex_;
    size_t bIndex_;
    int rowsInside_;
    int columnsInside_;
    int depthLeft_;
    float4 fromA_[T::kRows / kRowsOfA];
    float4 fromB_[T::kDepth / kRowsOfB];
};

}  // namespace matrix_mul
