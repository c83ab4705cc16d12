#include "histogram.hpp"

#include <algorithm>

#include "primer/check.hpp"
#include "primer/grid.hpp"

namespace histogram {

// Variant 1: counts[v]++ would lose counts, because two threads can read the same old value.
// An atomic loses none, but all the threads of the GPU now compete for 256 counters.
__global__ void countInGlobal(const uint8_t* bytes, size_t size, Count* counts) {
    const size_t stride = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < size; i += stride) {
        atomicAdd(&counts[bytes[i]], Count{1});
    }
}

// Variant 2: each block counts in its own copy in shared memory. At the end, it adds that copy to
// the global counters.
__global__ void countInShared(const uint8_t* bytes, size_t size, Count* counts) {
    __shared__ unsigned own[kBins];
    for (unsigned bin = threadIdx.x; bin < kBins; bin += blockDim.x) own[bin] = 0;
    __syncthreads();

    const size_t stride = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < size; i += stride) {
        atomicAdd(&own[bytes[i]], 1U);
    }
    __syncthreads();

    for (unsigned bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
        atomicAdd(&counts[bin], Count{own[bin]});
    }
}

// Variant 3 (kCopies = 1): load 16 bytes at a time.
// Variant 4 (kCopies = 32): keep a copy for each lane of a warp. Lane n's counters all lie in bank
// n, so no two lanes ever wait for the same bank, whatever the data.
template <unsigned kCopies>
__global__ void __launch_bounds__(1024)
    countWide(const uint8_t* __restrict__ bytes, size_t size, Count* counts) {
    __shared__ unsigned own[kBins][kCopies];
    for (unsigned i = threadIdx.x; i < kBins * kCopies; i += blockDim.x)
        own[i / kCopies][i % kCopies] = 0;
    __syncthreads();

    const unsigned copy = threadIdx.x % kCopies;
    const auto countWord = [&](unsigned word) {
        for (int shift = 0; shift < 32; shift += 8) atomicAdd(&own[word >> shift & 0xff][copy], 1U);
    };
    const size_t self = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    const size_t stride = size_t{gridDim.x} * blockDim.x;
    const uint4* chunks = reinterpret_cast<const uint4*>(bytes);
    // Ask for the next chunk before counting this one, so that the wait and the work overlap.
    uint4 next = self < size / 16 ? chunks[self] : uint4{};
    for (size_t i = self; i < size / 16; i += stride) {
        const uint4 chunk = next;
        if (i + stride < size / 16) next = chunks[i + stride];
        countWord(chunk.x);
        countWord(chunk.y);
        countWord(chunk.z);
        countWord(chunk.w);
    }
    if (self < size % 16) atomicAdd(&own[bytes[size - 1 - self]][copy], 1U);
    __syncthreads();

    for (unsigned bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
        Count total = 0;
        // Each thread starts at a different copy, so that these reads have no bank conflicts.
        for (unsigned i = 0; i < kCopies; ++i) total += own[bin][(bin + i) % kCopies];
        if (total > 0) atomicAdd(&counts[bin], total);
    }
}

namespace {

constexpr unsigned kThreads = 1024;

// Each block has to add its copy to the global counters, so we launch only as many blocks as the
// GPU can hold at once. But there must be enough that no block's 32-bit counters overflow.
unsigned blocksToCount(size_t size, unsigned resident) {
    const unsigned useful = std::min(resident, primer::blocksFor(size, 16 * kThreads));
    return std::max(useful, primer::blocksFor(size, size_t{1} << 31));
}

void launchGlobal(const uint8_t* bytes, size_t size, Count* counts) {
    const unsigned blocks = blocksToCount(size, primer::residentBlocks(countInGlobal, kThreads));
    PRIMER_CHECK(cudaMemsetAsync(counts, 0, kBins * sizeof(Count)));
    countInGlobal<<<blocks, kThreads>>>(bytes, size, counts);
    PRIMER_CHECK_LAUNCH();
}

void launchShared(const uint8_t* bytes, size_t size, Count* counts) {
    const unsigned blocks = blocksToCount(size, primer::residentBlocks(countInShared, kThreads));
    PRIMER_CHECK(cudaMemsetAsync(counts, 0, kBins * sizeof(Count)));
    countInShared<<<blocks, kThreads>>>(bytes, size, counts);
    PRIMER_CHECK_LAUNCH();
}

template <unsigned kCopies>
void launchWide(const uint8_t* bytes, size_t size, Count* counts) {
    const unsigned blocks =
        blocksToCount(size, primer::residentBlocks(countWide<kCopies>, kThreads));
    PRIMER_CHECK(cudaMemsetAsync(counts, 0, kBins * sizeof(Count)));
    countWide<kCopies><<<blocks, kThreads>>>(bytes, size, counts);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace

std::vector<primer::Variant<Launch>> variants() {
    return {{"global", launchGlobal},
            {"shared", launchShared},
            {"wide-loads", launchWide<1>},
            {"lane-copies", launchWide<32>}};
}

}  // namespace histogram
