// One thread's part in copying slices with cp.async, straight from global to shared memory.
#pragma once

#include "thread_tile.cuh"

namespace matrix_mul {

// Starts a copy, and does not wait for it. cp.async needs compute capability 8.0. Older targets get
// a plain copy, so that the file builds.
template <int kFloats>
__device__ void copyAsync(float* shared, const float* global) {
#if __CUDA_ARCH__ >= 800
    const unsigned offset = __cvta_generic_to_shared(shared);
    if (kFloats == 4) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(offset), "l"(global)
                     : "memory");
    } else {
        asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(offset), "l"(global)
                     : "memory");
    }
#else
    for (int i = 0; i < kFloats; ++i) shared[i] = global[i];
#endif
}

// Waits for this thread's copies. To read what other threads copied, a barrier must follow.
inline __device__ void waitForCopies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// A thread whose row of A or column of B is outside the matrix copies the first one instead. Those
// values reach only sums that lie outside C, and such sums are never stored.
template <typename T, bool kAligned>
class Source {
public:
    // The copies for a slice are started in parts. Unaligned rows need more copies, so more parts.
    static constexpr int kParts = kAligned ? 10 : 14;

    // If the slices do not divide the depth, the first one is the short one. So the others, which
    // the main loop copies, need no tests.
    __device__ explicit Source(const Product& p) : sliceDepth_((p.depth - 1) % T::kDepth + 1) {
#pragma unroll
        for (int i = 0; i < T::kRows; i += kRowsOfA)
            a_[i / kRowsOfA] =
                &p.a[orFirst(T::top() + aRow_ + i, p.rows) * p.depth + orFirst(aColumn_, p.depth)];
        b_ = &p.b[orFirst(bRow_, p.depth) * p.columns + orFirst(T::left() + bColumn_, p.columns)];
    }

    __device__ void startFirst(Slice<T>& slice, const Product& p) const {
#pragma unroll
        for (int part = 0; part < kParts; ++part) startPart<true>(part, slice, p);
    }

    __device__ void moveToNext(const Product& p) {
#pragma unroll
        for (const float*& a : a_) a += sliceDepth_;
        b_ += sliceDepth_ * p.columns;
        sliceDepth_ = T::kDepth;
    }

    // Starts every kParts-th copy, from number `part` on.
    template <bool kMayBeShort = false>
    __device__ void startPart(int part, Slice<T>& slice, const Product& p) const {
        int number = 0;
        // A is copied one float at a time, because it is transposed on the way.
#pragma unroll
        for (int i = 0; i < T::kRows; i += kRowsOfA) {
#pragma unroll
            for (int k = 0; k < T::kDepth; k += 8) {
                if (number++ % kParts != part) continue;
                float* to = &slice.a[aColumn_ + k][aRow_ + i];
                if (kMayBeShort && aColumn_ + k >= sliceDepth_) {
                    *to = 0;
                } else {
                    copyAsync<1>(to, a_[i / kRowsOfA] + k);
                }
            }
        }
#pragma unroll
        for (int k = 0; k < T::kDepth; k += kRowsOfB) {
            if (number++ % kParts != part) continue;
            float* to = &slice.b[bRow_ + k][bColumn_];
            if (kMayBeShort && bRow_ + k >= sliceDepth_) {
                for (int j = 0; j < kWidth; ++j) to[j] = 0;
            } else {
                copyAsync<kWidth>(to, b_ + k * p.columns);
            }
        }
    }

private:
    static constexpr int kWidth = kAligned ? 4 : 1;   // floats in one copy from B
    static constexpr int kRowsOfA = T::kThreads / 8;  // that the block copies at once
    static constexpr int kRowsOfB = T::kThreads * kWidth / T::kColumns;

    static __device__ size_t orFirst(size_t index, size_t size) { return index < size ? index : 0; }

    unsigned aRow_ = threadIdx.x / 8;
    unsigned aColumn_ = threadIdx.x % 8;
    unsigned bRow_ = threadIdx.x * kWidth / T::kColumns;
    unsigned bColumn_ = threadIdx.x * kWidth % T::kColumns;
    unsigned sliceDepth_;                  // of the slice that the pointers are in
    const float* a_[T::kRows / kRowsOfA];  // one for each of this thread's rows
    const float* b_;
};

}  // namespace matrix_mul
