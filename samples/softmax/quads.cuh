// A row as quads. A quad is four floats, which a thread moves with one 16-byte load or store.
#pragma once

#include <cmath>

#include "partial.cuh"
#include "softmax.hpp"

namespace softmax {

inline __device__ float maximumOf(float4 x) {
    return fmaxf(fmaxf(x.x, x.y), fmaxf(x.z, x.w));
}

inline __device__ float sumOf(float4 x) {
    return (x.x + x.y) + (x.z + x.w);
}

inline __device__ float4 expOf(float4 x, float maximum) {
    return make_float4(__expf(x.x - maximum), __expf(x.y - maximum), __expf(x.z - maximum),
                       __expf(x.w - maximum));
}

inline __device__ float4 times(float4 x, float scale) {
    return make_float4(x.x * scale, x.y * scale, x.z * scale, x.w * scale);
}

// A quad must start at a multiple of 16 bytes, but a row can start anywhere. So up to three floats
// at each end belong to no quad. These loose floats go to the row's first threads, one each.
class Row {
public:
    // A row past the end of the matrix is empty.
    __device__ Row(const Matrices& m, size_t row) {
        const size_t columns = row < m.rows ? m.columns : 0;
        const size_t start = row * columns;
        const size_t toBoundary = (4 - start % 4) % 4;
        const size_t head = toBoundary < columns ? toBoundary : columns;
        quads_ = (columns - head) / 4;
        in_ = m.in + start + head;
        out_ = m.out + start + head;
        hasLoose_ = threadIdx.x < columns - 4 * quads_;
        loose_ = ptrdiff_t(threadIdx.x + (threadIdx.x < head ? 0 : 4 * quads_)) - ptrdiff_t(head);
    }

    __device__ size_t quads() const { return quads_; }

    // What does not exist reads as a mask, and is not stored.
    __device__ float4 load(size_t quad) const {
        if (quad >= quads_) return make_float4(-INFINITY, -INFINITY, -INFINITY, -INFINITY);
        return reinterpret_cast<const float4*>(in_)[quad];
    }

    __device__ void store(size_t quad, float4 value) const {
        if (quad < quads_) reinterpret_cast<float4*>(out_)[quad] = value;
    }

    __device__ float loadLoose() const { return hasLoose_ ? in_[loose_] : -INFINITY; }

    __device__ void storeLoose(float value) const {
        if (hasLoose_) out_[loose_] = value;
    }

private:
    const float* in_;  // these two point to the first quad
    float* out_;
    size_t quads_;
    ptrdiff_t loose_;  // where this thread's loose float is, counted from the first quad
    bool hasLoose_;
};

// A thread's share of the start of a row, kept in registers: kQuads quads and a loose float.
template <int kQuads>
class HeldValues {
public:
    // Loads the values, and replaces each x with exp(x - the maximum of this thread's values).
    __device__ explicit HeldValues(const Row& row) : loose_(row.loadLoose()) {
#pragma unroll
        for (int q = 0; q < kQuads; ++q) quads_[q] = row.load(q * blockDim.x + threadIdx.x);
        own_.raiseTo(loose_);
#pragma unroll
        for (int q = 0; q < kQuads; ++q) own_.maximum = fmaxf(own_.maximum, maximumOf(quads_[q]));

        loose_ = __expf(loose_ - own_.maximum);
        own_.sum = loose_;
#pragma unroll
        for (int q = 0; q < kQuads; ++q) {
            quads_[q] = expOf(quads_[q], own_.maximum);
            own_.sum += sumOf(quads_[q]);
        }
    }

    __device__ Partial partial() const { return own_; }

    // One factor changes this thread's maximum to the row's, and divides by the row's sum.
    __device__ void store(const Row& row, Partial whole) const {
        const float scale = __expf(own_.maximum - whole.maximum) * whole.reciprocalOfSum();
        row.storeLoose(loose_ * scale);
#pragma unroll
        for (int q = 0; q < kQuads; ++q)
            row.store(q * blockDim.x + threadIdx.x, times(quads_[q], scale));
    }

private:
    float loose_;
    float4 quads_[kQuads];
    Partial own_;
};

}  // namespace softmax
