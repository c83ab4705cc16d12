// Variant 2: one block per row, so loads are coalesced. The maximum and the sum become reductions.
#include <cfloat>

#include "primer/grid.hpp"
#include "softmax.hpp"

namespace softmax {
namespace {

constexpr unsigned kThreads = 256;

__global__ void softmaxBlockPerRow(Matrices m) {
    __shared__ float maxima[kThreads];
    __shared__ float sums[kThreads];
    const unsigned t = threadIdx.x;
    const float* in = m.in + blockIdx.x * m.columns;
    float* out = m.out + blockIdx.x * m.columns;

    float maximum = -FLT_MAX;
    for (size_t i = t; i < m.columns; i += kThreads) maximum = fmaxf(maximum, in[i]);
    maxima[t] = maximum;
    __syncthreads();
    for (unsigned gap = kThreads / 2; gap > 0; gap /= 2) {
        if (t < gap) maxima[t] = fmaxf(maxima[t], maxima[t + gap]);
        __syncthreads();
    }
    maximum = maxima[0];

    float sum = 0;
    for (size_t i = t; i < m.columns; i += kThreads) sum += expf(in[i] - maximum);
    sums[t] = sum;
    __syncthreads();
    for (unsigned gap = kThreads / 2; gap > 0; gap /= 2) {
        if (t < gap) sums[t] += sums[t + gap];
        __syncthreads();
    }

    const float scale = sums[0] == 0 ? 0 : 1 / sums[0];
    for (size_t i = t; i < m.columns; i += kThreads) out[i] = expf(in[i] - maximum) * scale;
}

}  // namespace

void launchBlockPerRow(const Matrices& m, cudaStream_t stream) {
    if (m.rows == 0) return;
    softmaxBlockPerRow<<<primer::blocksFor(m.rows, 1), kThreads, 0, stream>>>(m);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace softmax
