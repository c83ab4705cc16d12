// Cooperative groups: the block, the grid, and the type that can stand for any group.
#pragma once

#include "grid_barrier.h"
#include "warp.h"

// NOLINTBEGIN(readability-identifier-naming)
namespace cooperative_groups {
namespace detail {

using Count = unsigned long long;

PRIMER_INLINE Count volumeOf(dim3 shape) {
    return Count(shape.x) * shape.y * shape.z;
}
PRIMER_INLINE Count rankOf(uint3 index, dim3 shape) {
    return (Count(index.z) * shape.y + index.y) * shape.x + index.x;
}
PRIMER_INLINE unsigned rankInBlock() {
    return unsigned(rankOf(threadIdx, blockDim));
}
PRIMER_INLINE unsigned ownLane() {
    return rankInBlock() % 32;
}
PRIMER_INLINE unsigned rankAmong(unsigned lanes) {
    return __builtin_popcount(lanes & ((1U << ownLane()) - 1));
}

}  // namespace detail

class thread_group {
public:
    enum class Kind { Lanes, Block, Grid };

    PRIMER_INLINE explicit thread_group(Kind kind, unsigned lanes = 0)
        : kind_(kind), lanes_(lanes) {}

    PRIMER_INLINE void sync() const {
        if (kind_ == Kind::Lanes) __syncwarp(lanes_);
        if (kind_ == Kind::Block) __syncthreads();
        if (kind_ == Kind::Grid) primer::emulator::syncGrid();
    }
    PRIMER_INLINE detail::Count num_threads() const {
        if (kind_ == Kind::Lanes) return __builtin_popcount(lanes_);
        return detail::volumeOf(blockDim) * (kind_ == Kind::Grid ? detail::volumeOf(gridDim) : 1);
    }
    PRIMER_INLINE detail::Count size() const { return num_threads(); }
    PRIMER_INLINE detail::Count thread_rank() const {
        if (kind_ == Kind::Lanes) return detail::rankAmong(lanes_);
        const detail::Count block = kind_ == Kind::Grid ? detail::rankOf(blockIdx, gridDim) : 0;
        return block * detail::volumeOf(blockDim) + detail::rankInBlock();
    }

    // The group's lanes in the calling thread's warp.
    PRIMER_INLINE unsigned lanes() const {
        if (kind_ == Kind::Lanes) return lanes_;
        const detail::Count left = detail::volumeOf(blockDim) - detail::rankInBlock() / 32 * 32ULL;
        return left >= 32 ? ~0U : (1U << left) - 1;
    }

private:
    Kind kind_;
    unsigned lanes_;
};

// clang-format off
class thread_block : public thread_group {
public:
    PRIMER_INLINE thread_block() : thread_group(Kind::Block) {}

    static PRIMER_INLINE void sync() { __syncthreads(); }
    static PRIMER_INLINE unsigned num_threads() { return unsigned(detail::volumeOf(blockDim)); }
    static PRIMER_INLINE unsigned size() { return num_threads(); }
    static PRIMER_INLINE unsigned thread_rank() { return detail::rankInBlock(); }
    static PRIMER_INLINE dim3 group_index() { return blockIdx; }
    static PRIMER_INLINE dim3 thread_index() { return threadIdx; }
    static PRIMER_INLINE dim3 dim_threads() { return blockDim; }
    static PRIMER_INLINE dim3 group_dim() { return blockDim; }
};

class grid_group : public thread_group {
public:
    PRIMER_INLINE grid_group() : thread_group(Kind::Grid) {}

    static PRIMER_INLINE bool is_valid() { return primer::emulator::isCooperativeLaunch(); }
    static PRIMER_INLINE void sync() { primer::emulator::syncGrid(); }
    static PRIMER_INLINE detail::Count num_threads() { return num_blocks() * thread_block::size(); }
    static PRIMER_INLINE detail::Count size() { return num_threads(); }
    static PRIMER_INLINE detail::Count thread_rank() { return block_rank() * thread_block::size() + detail::rankInBlock(); }
    static PRIMER_INLINE detail::Count num_blocks() { return detail::volumeOf(gridDim); }
    static PRIMER_INLINE detail::Count block_rank() { return detail::rankOf(blockIdx, gridDim); }
    static PRIMER_INLINE dim3 block_index() { return blockIdx; }
    static PRIMER_INLINE dim3 dim_blocks() { return gridDim; }
    static PRIMER_INLINE dim3 group_dim() { return gridDim; }
    static PRIMER_INLINE dim3 dim_threads() { return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z}; }
    static PRIMER_INLINE dim3 thread_index() {
        return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z * blockDim.z + threadIdx.z};
    }
};

PRIMER_INLINE thread_block this_thread_block() { return {}; }
PRIMER_INLINE grid_group this_grid() { return {}; }

template <typename Group> PRIMER_INLINE void sync(const Group& group) { group.sync(); }
template <typename Group> PRIMER_INLINE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) { return group.thread_rank(); }
template <typename Group> PRIMER_INLINE auto group_size(const Group& group) -> decltype(group.size()) { return group.size(); }
// clang-format on

template <typename Group, typename Function, typename... Arguments>
PRIMER_INLINE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
    if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

}  // namespace cooperative_groups
// NOLINTEND(readability-identifier-naming)
