// Variant 4: a pass is one launch, which reads the keys once. A block learns the counts of the
// earlier tiles by decoupled look-back, as in the scan sample. This method is called Onesweep.
#include "radix.cuh"

namespace sort {
namespace {

// What a tile has published about one digit. It is one word, so a reader can never see a new state
// beside an old count. 0 means nothing yet. Otherwise it is one of these two, plus a count.
constexpr unsigned kOwnCount = 1;
constexpr unsigned kCountFromStart = kOwnCount + kTileSize + 1;

// One thread finds how many keys have its digit in all the tiles before `number`. It reads a few
// statuses at once, because each read is slow. `volatile` makes every read go to memory.
__device__ unsigned lookBack(const volatile unsigned* statuses, unsigned number) {
    constexpr int kWindow = 4;
    unsigned sum = 0;
    for (int nearest = int(number) - 1;;) {
        unsigned window[kWindow];
#pragma unroll
        for (int w = 0; w < kWindow; ++w)
            window[w] = w <= nearest ? statuses[(nearest - w) * kRadix] : kCountFromStart;
#pragma unroll
        for (const unsigned status : window) {
            if (status == 0) break;  // read again, from this tile on
            if (status >= kCountFromStart) return sum + (status - kCountFromStart);
            sum += status - kOwnCount;
            --nearest;
        }
    }
}

template <bool kHasValues>
__global__ void __launch_bounds__(kThreads, kHasValues ? 2 : 3)
    sweep(Arrays a, int pass, const unsigned* totals, unsigned* tickets,
          volatile unsigned* statuses) {
    __shared__ WarpCounters counters;
    __shared__ uint32_t tile[kTileSize];
    __shared__ unsigned tileToOutput[kRadix];  // for each digit, what to add to a place in the tile

    // With a ticket as its tile's number, a block waits only for blocks that have started.
    __shared__ unsigned ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
    const unsigned digit = threadIdx.x;
    const unsigned ofSmallerDigits = sumBefore(totals[digit]);
    const unsigned number = ticket;  // the barrier in sumBefore has made it safe to read

    const unsigned first = number * kTileSize;
    const unsigned count = min(a.size - first, kTileSize);
    uint32_t items[kItems];
    loadTile(a.keys + first, count, items);

    const unsigned ofDigit = countDigits(items, pass, counters);
    statuses[number * kRadix + digit] = kOwnCount + ofDigit;
    const unsigned inTile = sumBefore(ofDigit);
    countsToPlaces(inTile, counters);

    // Sort the tile by this digit, in shared memory.
    unsigned places[kItems];
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item) {
        places[item] = takePlace(digitOf(items[item], pass), counters);
        tile[places[item]] = items[item];
    }

    // The earlier tiles have had time to publish.
    const unsigned inEarlierTiles = lookBack(statuses + digit, number);
    statuses[number * kRadix + digit] = kCountFromStart + inEarlierTiles + ofDigit;
    tileToOutput[digit] = ofSmallerDigits + inEarlierTiles - inTile;
    __syncthreads();

    // Neighbouring lanes now mostly have the same digit, so they write to neighbouring addresses.
    unsigned targets[kItems];
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item) {
        const unsigned i = item * kThreads + threadIdx.x;
        const uint32_t key = tile[i];
        targets[item] = i + tileToOutput[digitOf(key, pass)];
        if (i < count) a.sortedKeys[targets[item]] = key;
    }
    if (!kHasValues) return;

    // The values take the same way as their keys did.
    loadTile(a.values + first, count, items);
    __syncthreads();
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item) tile[places[item]] = items[item];
    __syncthreads();
#pragma unroll
    for (unsigned item = 0; item < kItems; ++item) {
        const unsigned i = item * kThreads + threadIdx.x;
        if (i < count) a.sortedValues[targets[item]] = tile[i];
    }
}

// A pass changes the order of the keys, but not how many have each digit. So one read of the keys
// gives the totals of all four passes.
constexpr unsigned kCountingThreads = 512;

__global__ void __launch_bounds__(kCountingThreads)
    countAllPasses(const uint32_t* keys, unsigned size, unsigned* totals) {
    // Each column is a bank, and holds a histogram for pass `column % 4`. The lanes take the passes
    // in different orders, so at each step every lane has a column of its own: no bank conflicts.
    __shared__ unsigned histograms[kRadix][32];
    for (unsigned i = threadIdx.x; i < kRadix * 32; i += blockDim.x) histograms[i / 32][i % 32] = 0;
    __syncthreads();
    const auto add = [&](uint32_t key) {
#pragma unroll
        for (unsigned step = 0; step < kPasses; ++step) {
            const unsigned column = (threadIdx.x % 32) ^ step;
            atomicAdd(&histograms[digitOf(key, column % kPasses)][column], 1);
        }
    };

    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll 4
    for (unsigned i = thread; i < size / 4; i += gridDim.x * blockDim.x) {
        const uint4 four = reinterpret_cast<const uint4*>(keys)[i];
        add(four.x);
        add(four.y);
        add(four.z);
        add(four.w);
    }
    if (thread < size % 4) add(keys[size - 1 - thread]);
    __syncthreads();

    for (unsigned i = threadIdx.x; i < kPasses * kRadix; i += blockDim.x) {
        const unsigned pass = i % kPasses;
        const unsigned digit = i / kPasses;
        unsigned sum = 0;  // each lane starts at its own column here too
        for (unsigned step = 0; step < 32; step += kPasses)
            sum += histograms[digit][(i + step) % 32];
        if (sum > 0) atomicAdd(&totals[pass * kRadix + digit], sum);
    }
}

}  // namespace

void launchOnesweep(const Arrays& arrays, uint32_t* workspace) {
    // Each pass has its own totals, ticket counter and statuses. All start at zero.
    const unsigned tiles = primer::blocksFor(arrays.size, kTileSize);
    const size_t statusesPerPass = size_t{tiles} * kRadix;
    unsigned* totals = countsIn(workspace, arrays);
    unsigned* tickets = totals + kPasses * kRadix;
    unsigned* statuses = tickets + 32;  // on a new cache line
    const unsigned* end = statuses + kPasses * statusesPerPass;
    PRIMER_CHECK(cudaMemsetAsync(totals, 0, (end - totals) * sizeof(unsigned)));

    const unsigned blocks =
        std::min(tiles, primer::residentBlocks(countAllPasses, kCountingThreads));
    countAllPasses<<<blocks, kCountingThreads>>>(arrays.keys, arrays.size, totals);
    PRIMER_CHECK_LAUNCH();
    for (int pass = 0; pass < kPasses; ++pass) {
        const Arrays a = arraysOfPass(pass, arrays, workspace);
        if (a.values != nullptr) {
            sweep<true><<<tiles, kThreads>>>(a, pass, totals, tickets, statuses);
        } else {
            sweep<false><<<tiles, kThreads>>>(a, pass, totals, tickets, statuses);
        }
        PRIMER_CHECK_LAUNCH();
        totals += kRadix;
        tickets += 1;
        statuses += statusesPerPass;
    }
}

}  // namespace sort
