// The maximum and the sum for part of a row, in a form that lets two parts be merged.
#pragma once

#include <cfloat>

namespace softmax {

// __expf is the hardware's own exp. It takes two instructions, and is a little less exact than
// expf.
struct Partial {
    float maximum = -FLT_MAX;
    float sum = 0;  // of exp(x - maximum)

    // When the maximum rises, one multiplication corrects every term that is already in the sum.
    __device__ void raiseTo(float value) {
        const float raised = fmaxf(maximum, value);
        sum *= __expf(maximum - raised);
        maximum = raised;
    }

    __device__ void add(float x) {
        raiseTo(x);
        sum += __expf(x - maximum);
    }

    __device__ void merge(Partial other) {
        raiseTo(other.maximum);
        other.raiseTo(maximum);
        sum += other.sum;
    }

    __device__ float reciprocalOfSum() const { return sum == 0 ? 0 : 1 / sum; }
};

// Merges each group of `lanes` neighbouring lanes. `lanes` is a power of two, up to 32.
inline __device__ Partial mergeOverLanes(Partial part, unsigned lanes) {
    float maximum = part.maximum;
    for (unsigned gap = lanes / 2; gap > 0; gap /= 2)
        maximum = fmaxf(maximum, __shfl_xor_sync(0xffffffff, maximum, gap));
    part.raiseTo(maximum);
    for (unsigned gap = lanes / 2; gap > 0; gap /= 2)
        part.sum += __shfl_xor_sync(0xffffffff, part.sum, gap);
    return part;
}

// The blockDim.x threads that share a row all get the result for the whole row. If they are more
// than one warp, they must be the whole block, and a second call needs a barrier before it.
inline __device__ Partial mergeOverRow(Partial part) {
    if (blockDim.x <= 32) return mergeOverLanes(part, blockDim.x);

    __shared__ float maxima[32];
    __shared__ float sums[32];
    const unsigned lane = threadIdx.x % 32;
    part = mergeOverLanes(part, 32);
    if (lane == 0) {
        maxima[threadIdx.x / 32] = part.maximum;
        sums[threadIdx.x / 32] = part.sum;
    }
    __syncthreads();
    return mergeOverLanes(lane < blockDim.x / 32 ? Partial{maxima[lane], sums[lane]} : Partial{},
                          32);
}

}  // namespace softmax
