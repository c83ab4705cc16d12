// Variant 7: asynchronous copies. A slice no longer passes through registers, so a thread needs
// fewer instructions for it. source.cuh has the copies.
#include "source.cuh"

namespace matrix_mul {
namespace {

template <typename T, bool kAligned>
__global__ void __launch_bounds__(T::kThreads, kAligned ? 2 : 3) multiplyAsync(Product p) {
    __shared__ Slice<T> slices[2];
    Source<T, kAligned> source(p);
    source.startFirst(slices[0], p);
    waitForCopies();
    __syncthreads();

    ThreadTile<T> sums;
    int current = 0;
    auto now = sums.load(slices[0], 0);
    for (int slicesLeft = (int(p.depth) - 1) / T::kDepth; slicesLeft > 0; --slicesLeft) {
        source.moveToNext(p);
#pragma unroll
        for (int k = 1; k <= T::kDepth; ++k) {
            if (k == T::kDepth) {
                waitForCopies();
                __syncthreads();
                current ^= 1;
            }
            const auto next = sums.load(slices[current], k % T::kDepth);
            // Each step starts a few copies. Starting them all together would delay the loads.
            if (k <= source.kParts) source.startPart(k - 1, slices[current ^ 1], p);
            sums.addProductOf(now);
            now = next;
        }
    }
    // The last slice has nothing after it to copy.
#pragma unroll 4
    for (int k = 0; k < T::kDepth; ++k) sums.addProductOf(sums.load(slices[current], k));
    sums.template store<kAligned>(p);
}

template <typename T, bool kAligned>
void launchWith(const Product& p) {
    multiplyAsync<T, kAligned><<<T::blocksFor(p), T::kThreads>>>(p);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

void launchAsync(const Product& p) {
    // Source needs an element in each matrix to point to.
    if (p.rows == 0 || p.columns == 0 || p.depth == 0) return launchPipelined(p);

    using Large = Tiling<128, 128, 16, 16, 8>;
    // Unaligned rows need slow 4-byte copies of B. Smaller tiles need fewer registers, so a third
    // block fits on each multiprocessor. That hides the latency of the copies.
    using Medium = Tiling<96, 128, 16, 12, 8>;
    using Small = Tiling<64, 128, 16, 8, 8>;
    const bool isAligned = p.columns % 4 == 0;
    // Large tiles load the least, but a small product has too few to keep the whole GPU busy.
    const dim3 tiles = Large::blocksFor(p);
    const size_t multiprocessors = primer::deviceAttribute(cudaDevAttrMultiProcessorCount);
    if (size_t{tiles.x} * tiles.y * tiles.z > multiprocessors) {
        isAligned ? launchWith<Large, true>(p) : launchWith<Medium, false>(p);
    } else {
        isAligned ? launchWith<Small, true>(p) : launchWith<Small, false>(p);
    }
}

}  // namespace matrix_mul
