// Which tiles of queries each persistent block takes.
#pragma once

#include <algorithm>

#include "hopper.cuh"

namespace attention {

// With a causal mask, a head's tiles have unequal work. A block then takes them in pairs, a long
// one with a short one, so that all blocks finish together.
struct Schedule {
    Shape shape;
    unsigned count;  // of all the tiles
    unsigned blocks;
    bool inPairs;

    // The number of the tile that this block takes in a round. It may be past the end.
    __device__ unsigned numberIn(unsigned round) const {
        if (!inPairs) return round * blocks + blockIdx.x;
        return (round / 2 * blocks + blockIdx.x) * 2 + round % 2;
    }

    // Within a head, the order is: the longest, the shortest, the second longest, and so on.
    __device__ QueryTile tileIn(unsigned round) const {
        const unsigned perHead = (shape.length + kRows - 1) / kRows;
        const unsigned inHead = numberIn(round) % perHead;
        const unsigned rank = inHead % 2 == 0 ? inHead / 2 : perHead - 1 - inHead / 2;
        return queryTileAt(numberIn(round) - inHead + rank, shape, kRows);
    }
};

inline Schedule scheduleFor(const Shape& shape) {
    const unsigned tiles = countQueryTiles(shape, kRows);
    const unsigned multiprocessors = primer::deviceAttribute(cudaDevAttrMultiProcessorCount);
    const unsigned blocks = std::min(tiles, multiprocessors);
    return {shape, tiles, blocks, shape.causal && tiles > blocks};
}

}  // namespace attention
