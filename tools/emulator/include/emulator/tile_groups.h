// Cooperative groups that are parts of a block: tiles and coalesced groups.
#pragma once

#include <type_traits>

#include "block_groups.h"

namespace cooperative_groups {
namespace detail {

// Moves a value of any type, a word at a time.
template <typename T, typename Shuffle>
PRIMER_DEVICE T shuffleWords(T value, Shuffle shuffle) {
    unsigned words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, static_cast<void*>(&value), sizeof(T));
#pragma unroll
    for (unsigned& word : words) word = shuffle(word);
    __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
}

// Its members are numbered from 0 in the order of their lanes.
class LaneGroup : public thread_group {
public:
    PRIMER_DEVICE LaneGroup(unsigned members, unsigned number, unsigned groups)
        : thread_group(Kind::Lanes, members), number_(number), groups_(groups) {}

    PRIMER_DEVICE void sync() const { __syncwarp(lanes()); }
    PRIMER_DEVICE unsigned num_threads() const { return __builtin_popcount(lanes()); }
    PRIMER_DEVICE unsigned size() const { return num_threads(); }
    PRIMER_DEVICE unsigned thread_rank() const { return rankAmong(lanes()); }
    PRIMER_DEVICE unsigned meta_group_rank() const { return number_; }
    PRIMER_DEVICE unsigned meta_group_size() const { return groups_; }

    template <typename T>
    PRIMER_DEVICE T shfl(T value, unsigned rank) const {
        const int lane = laneOf(rank % size());
        return shuffleWords(value, [&](unsigned word) { return __shfl_sync(lanes(), word, lane); });
    }
    template <typename T>
    PRIMER_DEVICE T shfl_up(T value, unsigned distance) const {
        return shfl(value, thread_rank() - (distance <= thread_rank() ? distance : 0));
    }
    template <typename T>
    PRIMER_DEVICE T shfl_down(T value, unsigned distance) const {
        return shfl(value, thread_rank() + (distance < size() - thread_rank() ? distance : 0));
    }

    PRIMER_DEVICE int any(int vote) const { return __any_sync(lanes(), vote); }
    PRIMER_DEVICE int all(int vote) const { return __all_sync(lanes(), vote); }
    PRIMER_DEVICE unsigned ballot(int vote) const { return ranksOf(__ballot_sync(lanes(), vote)); }
    template <typename T>
    PRIMER_DEVICE unsigned match_any(T value) const {
        return ranksOf(__match_any_sync(lanes(), value));
    }
    template <typename T>
    PRIMER_DEVICE unsigned match_all(T value, int& allEqual) const {
        return ranksOf(__match_all_sync(lanes(), value, &allEqual));
    }

private:
    PRIMER_DEVICE int laneOf(unsigned rank) const {
        const int first = __builtin_ctz(lanes());
        const unsigned fromFirst = lanes() >> first;
        const bool hasGaps = (fromFirst & (fromFirst + 1)) != 0;
        return hasGaps ? int(__fns(lanes(), 0, int(rank) + 1)) : first + int(rank);
    }

    PRIMER_DEVICE unsigned ranksOf(unsigned someLanes) const {
        unsigned ranks = 0;
        for (unsigned rank = 0; rank < size(); ++rank)
            ranks |= (someLanes >> laneOf(rank) & 1) << rank;
        return ranks;
    }

    unsigned number_;
    unsigned groups_;
};

// The lanes of the caller's part, when these are cut into parts of `size`.
PRIMER_DEVICE unsigned ownPartOf(unsigned lanes, unsigned size) {
    const unsigned first = rankAmong(lanes) / size * size;
    unsigned part = 0;
    for (unsigned rank = 0; lanes != 0; ++rank, lanes &= lanes - 1) {
        if (rank - first < size) part |= lanes & -lanes;
    }
    return part;
}

}  // namespace detail

class coalesced_group : public detail::LaneGroup {
public:
    PRIMER_DEVICE explicit coalesced_group(unsigned members, unsigned number = 0,
                                           unsigned groups = 1)
        : LaneGroup(members, number, groups) {}
};

namespace detail {

template <unsigned tileSize>
class WarpTile : public LaneGroup {
public:
    PRIMER_DEVICE WarpTile(unsigned number, unsigned groups)
        : LaneGroup(~0U >> (32 - tileSize) % 32 << detail::ownLane() / tileSize * tileSize, number,
                    groups) {}

    static PRIMER_HOST_DEVICE constexpr unsigned num_threads() { return tileSize; }
    static PRIMER_HOST_DEVICE constexpr unsigned size() { return tileSize; }
    static PRIMER_DEVICE unsigned thread_rank() { return detail::ownLane() % tileSize; }

#define PRIMER_TILE_SHUFFLE(name)                                     \
    template <typename T>                                             \
    PRIMER_DEVICE T name(T value, unsigned operand) const {           \
        return detail::shuffleWords(value, [&](unsigned word) {       \
            return __##name##_sync(lanes(), word, operand, tileSize); \
        });                                                           \
    }
    PRIMER_TILE_SHUFFLE(shfl)
    PRIMER_TILE_SHUFFLE(shfl_up)
    PRIMER_TILE_SHUFFLE(shfl_down)
    PRIMER_TILE_SHUFFLE(shfl_xor)
};

// A tile of several warps.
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

template <unsigned tileSize>
using TileOf =
    typename std::conditional<tileSize <= 32, WarpTile<tileSize>, LargeTile<tileSize>>::type;

}  // namespace detail

// Before compute capability 8.0, a program gives large tiles their shared memory.
template <unsigned maxBlockSize = 1024>
struct block_tile_memory {};

template <unsigned maxBlockSize>
PRIMER_DEVICE thread_block this_thread_block(block_tile_memory<maxBlockSize>&) {
    return {};
}

template <unsigned tileSize, typename Parent = void>
class thread_block_tile : public thread_block_tile<tileSize> {
public:
    PRIMER_DEVICE thread_block_tile(unsigned number, unsigned groups)
        : thread_block_tile<tileSize>(number, groups) {}
};

template <unsigned tileSize>
class thread_block_tile<tileSize, void> : public detail::TileOf<tileSize> {
    static_assert(tileSize > 0 && tileSize <= 1024 && (tileSize & (tileSize - 1)) == 0,
                  "a tile's size must be a power of two, up to 1024");

public:
    PRIMER_DEVICE thread_block_tile(unsigned number, unsigned groups)
        : detail::TileOf<tileSize>(number, groups) {}
};

template <unsigned tileSize, typename Parent>
PRIMER_DEVICE thread_block_tile<tileSize, Parent> tiled_partition(const Parent& parent) {
    return {unsigned(parent.thread_rank()) / tileSize,
            (unsigned(parent.size()) + tileSize - 1) / tileSize};
}

PRIMER_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
    if (size == 0 || size > 32 || (size & (size - 1)) != 0) __trap();
    return coalesced_group(detail::ownPartOf(parent.lanes(), size),
                           unsigned(parent.thread_rank()) / size,
                           (unsigned(parent.size()) + size - 1) / size);
}

PRIMER_DEVICE thread_block_tile<1> this_thread() {
    return {detail::rankInBlock(), thread_block::size()};
}

PRIMER_DEVICE coalesced_group coalesced_threads() {
    return coalesced_group(__activemask());
}

// The groups are numbered in the order of their first lanes.
template <typename Label>
PRIMER_DEVICE coalesced_group labeled_partition(const detail::LaneGroup& parent, Label label) {
    const unsigned members = __match_any_sync(parent.lanes(), label);
    const unsigned first = members & -members;
    const unsigned firsts = __ballot_sync(parent.lanes(), first == 1U << detail::ownLane());
    return coalesced_group(members, __builtin_popcount(firsts & (first - 1)),
                           __builtin_popcount(firsts));
}

PRIMER_DEVICE coalesced_group binary_partition(const detail::LaneGroup& parent, bool side) {
    const unsigned members = __match_any_sync(parent.lanes(), side);
    return members == parent.lanes() ? coalesced_group(members) : coalesced_group(members, side, 2);
}

template <typename Function, typename... Arguments>
PRIMER_DEVICE auto invoke_one_broadcast(const detail::LaneGroup& group, Function&& function,
                                        Arguments&&... arguments) ->
    typename std::decay<decltype(function(arguments...))>::type {
    using Result = typename std::decay<decltype(function(arguments...))>::type;
    return group.shfl(
        group.thread_rank() == 0 ? function(static_cast<Arguments&&>(arguments)...) : Result(), 0);
}

}  // namespace cooperative_groups
