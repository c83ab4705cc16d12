// Cooperative groups' tiles of several warps.
#pragma once

#include "block_groups.h"

// NOLINTBEGIN(readability-identifier-naming)
namespace cooperative_groups {
namespace detail {

template <unsigned tileSize>
class LargeTile : public thread_group {
public:
    PRIMER_DEVICE LargeTile(unsigned number, unsigned groups)
        : thread_group(Kind::Warps, tileSize), number_(number), groups_(groups) {}

    static PRIMER_DEVICE void sync() { syncWarps(tileSize); }
    static PRIMER_HOST_DEVICE constexpr unsigned num_threads() { return tileSize; }
    static PRIMER_HOST_DEVICE constexpr unsigned size() { return tileSize; }
    static PRIMER_DEVICE unsigned thread_rank() { return rankInBlock() % tileSize; }
    PRIMER_DEVICE unsigned meta_group_rank() const { return number_; }
    PRIMER_DEVICE unsigned meta_group_size() const { return groups_; }

    template <typename T>
    PRIMER_DEVICE T shfl(T value, unsigned rank) const {
        rank %= tileSize;
        return acrossWarps(value, rank % 32, rank / 32, rank / 32 + 1,
                           [](T only, T) { return only; });
    }
    PRIMER_DEVICE int any(int vote) const {
        return acrossWarps(__any_sync(~0U, vote), 0, 0, tileSize / 32,
                           [](int a, int b) { return a | b; });
    }
    PRIMER_DEVICE int all(int vote) const { return !any(!vote); }

    // Combines the values that one lane has in each of the tile's warps from `first` up to `end`.
    // With no such warp, the caller gets its own.
    template <typename T, typename Combine>
    static PRIMER_DEVICE T acrossWarps(T value, unsigned lane, unsigned first, unsigned end,
                                       Combine combine) {
        __shared__ __align__(alignof(T)) char bytes[32 * sizeof(T)];
        T* values = reinterpret_cast<T*>(bytes) + (rankInBlock() - thread_rank()) / 32;
        if (ownLane() == lane) values[thread_rank() / 32] = value;
        sync();
        for (unsigned warp = first; warp < end; ++warp)
            value = warp == first ? values[warp] : combine(value, values[warp]);
        sync();
        return value;
    }

private:
    unsigned number_;
    unsigned groups_;
};

}  // namespace detail

// Before compute capability 8.0, a program gives large tiles their shared memory.
template <unsigned maxBlockSize = 1024>
struct block_tile_memory {};

template <unsigned maxBlockSize>
PRIMER_DEVICE thread_block this_thread_block(block_tile_memory<maxBlockSize>&) {
    return {};
}

}  // namespace cooperative_groups
// NOLINTEND(readability-identifier-naming)
