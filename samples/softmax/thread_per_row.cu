// Variant 1: one thread per row, in three passes. Neighbouring threads read addresses that are a
// whole row apart, so no load is coalesced.
#include <cfloat>

#include "primer/grid.hpp"
#include "softmax.hpp"

namespace softmax {
namespace {

__global__ void softmaxThreadPerRow(Matrices m) {
    const size_t row = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (row >= m.rows) return;
    const float* in = m.in + row * m.columns;
    float* out = m.out + row * m.columns;

    // exp overflows above 88. Subtracting the maximum prevents that, and leaves the result the
    // same. We do not start from -infinity, because a masked row would give -inf - (-inf), which is
    // NaN.
    float maximum = -FLT_MAX;
    for (size_t i = 0; i < m.columns; ++i) maximum = fmaxf(maximum, in[i]);

    double sum = 0;  // in a float, a long sum would lose its small terms
    for (size_t i = 0; i < m.columns; ++i) sum += expf(in[i] - maximum);

    const float scale = sum == 0 ? 0 : float(1 / sum);
    for (size_t i = 0; i < m.columns; ++i) out[i] = expf(in[i] - maximum) * scale;
}

}  // namespace

void launchThreadPerRow(const Matrices& m, cudaStream_t stream) {
    constexpr unsigned kThreads = 128;
    softmaxThreadPerRow<<<primer::blocksFor(m.rows, kThreads), kThreads, 0, stream>>>(m);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace softmax
