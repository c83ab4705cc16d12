// Stands in for the CUDA Toolkit's header of the same name.
#pragma once

#include "scan.h"

namespace cooperative_groups {

template <unsigned tileSize, typename T, typename Combine>
PRIMER_DEVICE T reduce(const detail::WarpTile<tileSize>& tile, T value, Combine combine) {
    for (unsigned bit = tileSize / 2; bit > 0; bit /= 2)
        value = combine(value, tile.shfl_xor(value, bit));
    return value;
}

template <unsigned tileSize, typename T, typename Combine>
PRIMER_DEVICE T reduce(const detail::LargeTile<tileSize>& tile, T value, Combine combine) {
    value = reduce(thread_block_tile<32>(0, 1), value, combine);
    return tile.acrossWarps(value, 0, 0, tileSize / 32, combine);
}

template <typename T, typename Combine>
PRIMER_DEVICE T reduce(const coalesced_group& group, T value, Combine combine) {
    if (group.size() == 32) return reduce(thread_block_tile<32>(0, 1), value, combine);
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}

}  // namespace cooperative_groups
