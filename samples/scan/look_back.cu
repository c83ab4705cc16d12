// Variant 5: one pass, with decoupled look-back. Each block publishes the sum of its tile, and adds
// up what the blocks before it have published. The array is read once and written once.
#include "primer/grid.hpp"
#include "scan.hpp"
#include "tile.cuh"

namespace scan {
namespace {

using LargeTile = Tile<256, kLookBackTile / 256 / 4>;
constexpr int kBlocksAtOnce = 3;

// What a tile has published. The state and the sum share one 64-bit word, which is written and
// read whole. So a reader can never see a new state beside an old sum.
using Status = unsigned long long;
enum State : uint32_t { kNothingYet = 0, kOwnSum = 1, kSumFromStart = 2 };

// Many blocks read the statuses at once. With one in each 128-byte cache line, they queue less.
constexpr int kSpacing = 16;

__device__ Status statusOf(State state, uint32_t sum) {
    return Status{state} << 32 | sum;
}

// One warp finds the sum of all the tiles before `number`. Each lane watches one earlier tile, with
// lane 0 on the nearest. `volatile` makes every read go to memory, where other blocks write.
__device__ uint32_t lookBack(const volatile Status* statuses, unsigned number) {
    const int lane = threadIdx.x;
    uint32_t sum = 0;
    for (int watched = int(number) - 1 - lane;; watched -= 32) {
        Status status = statusOf(kSumFromStart, 0);  // for lanes that look before the first tile
        if (watched >= 0) {
            do {
                status = statuses[watched * kSpacing];
            } while (status >> 32 == kNothingYet);
        }
        // The nearest sum from the start already includes all the tiles beyond it.
        const unsigned complete = __ballot_sync(kAllLanes, status >> 32 == kSumFromStart);
        const bool isNeeded = complete == 0 || lane < __ffs(complete);
        sum += sumOverWarp(isNeeded ? uint32_t(status) : 0);
        if (complete != 0) return sum;
    }
}

__global__ void __launch_bounds__(LargeTile::kThreads, kBlocksAtOnce)
    scanWithLookBack(const uint32_t* in, uint32_t* out, size_t size, unsigned* tickets,
                     volatile Status* statuses) {
    // CUDA may start blocks in any order. With blockIdx.x as its tile, a block could wait for ever
    // for one that has no room to start. With a ticket, it waits only for blocks that have started.
    __shared__ unsigned number;
    if (threadIdx.x == 0) number = atomicAdd(tickets, 1);
    __syncthreads();

    LargeTile tile(in, size, number);
    const LargeTile::Sums sums = tile.sum();
    if (threadIdx.x == 0) statuses[number * kSpacing] = statusOf(kOwnSum, sums.ofTile);
    tile.scanWithinWarps();  // this gives the earlier blocks time to publish

    __shared__ uint32_t ofEarlierTiles;
    if (threadIdx.x < 32) {
        const uint32_t sum = lookBack(statuses, number);
        if (threadIdx.x == 0) {
            statuses[number * kSpacing] = statusOf(kSumFromStart, sum + sums.ofTile);
            ofEarlierTiles = sum;
        }
    }
    __syncthreads();
    tile.storePlus(ofEarlierTiles + sums.ofEarlierWarps, out, size);
}

}  // namespace

void launchLookBack(const uint32_t* in, uint32_t* out, size_t size, uint32_t* scratch) {
    // The scratch memory holds the ticket counter, and then the statuses. All start at zero.
    const unsigned tiles = primer::blocksFor(size, LargeTile::kSize);
    Status* statuses = reinterpret_cast<Status*>(scratch) + kSpacing;
    PRIMER_CHECK(cudaMemsetAsync(scratch, 0, (tiles + size_t{1}) * kSpacing * sizeof(Status)));
    scanWithLookBack<<<tiles, LargeTile::kThreads>>>(in, out, size, scratch, statuses);
    PRIMER_CHECK_LAUNCH();
}

}  // namespace scan
