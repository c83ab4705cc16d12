// The fused variants cut each head's queries into tiles. This is one tile, and the keys it needs.
#pragma once

#include "attention.hpp"
#include "primer/grid.hpp"
#include "primer/ptx/matrix.hpp"

namespace attention {

struct QueryTile {
    int head;
    int first;     // its first query
    int keysSeen;  // none of its queries sees a key from this one on

    // This tile's head of Q, K, V or the output.
    template <typename T>
    __device__ primer::ptx::Matrix<T> headOf(T* tensor, const Shape& shape) const {
        return {tensor + size_t(head) * shape.length * shape.width, shape.length, shape.width,
                size_t(shape.width)};
    }
};

inline unsigned countQueryTiles(const Shape& shape, int queriesPerTile) {
    return primer::blocksFor(size_t{primer::blocksFor(shape.length, queriesPerTile)} * shape.heads,
                             1);
}

// The tiles of one head have neighbouring numbers, so they run together and share its K and V in
// L2. A head's last tile comes first. With a causal mask it has the most work, so it should start
// early.
inline __device__ QueryTile queryTileAt(unsigned number, const Shape& shape, int queriesPerTile) {
    const unsigned perHead = (shape.length + queriesPerTile - 1) / queriesPerTile;
    const int first = (perHead - 1 - number % perHead) * queriesPerTile;
    const int end = first + queriesPerTile;
    return {int(number / perHead), first, shape.causal && end < shape.length ? end : shape.length};
}

// The last key that a query sees.
inline __device__ int lastKeyFor(int query, const Shape& shape) {
    return shape.causal && query < shape.length ? query : shape.length - 1;
}

}  // namespace attention
