// Stands in for the CUDA Toolkit's header of the same name. Values are combined in the order that
// a GPU uses, so that floats are rounded alike.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

#define PRIMER_COMBINATION(name, result)             \
    template <typename T>                            \
    struct name {                                    \
        PRIMER_DEVICE T operator()(T a, T b) const { \
            return result;                           \
        }                                            \
    };
PRIMER_COMBINATION(plus, a + b)
PRIMER_COMBINATION(less, b < a ? b : a)
PRIMER_COMBINATION(greater, a < b ? b : a)
PRIMER_COMBINATION(bit_and, (a & b))
PRIMER_COMBINATION(bit_or, a | b)
PRIMER_COMBINATION(bit_xor, a ^ b)

namespace detail {

template <typename Group, typename T, typename Combine>
PRIMER_DEVICE T scan(const Group& group, T value, Combine combine, bool isInclusive,
                     std::true_type /*isInOneWarp*/) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        const T earlier = group.shfl_up(value, distance);
        if (distance <= group.thread_rank()) value = combine(value, earlier);
    }
    if (isInclusive) return value;
    const T earlier = group.shfl_up(value, 1);
    return group.thread_rank() == 0 ? T() : earlier;
}

template <typename Group, typename T, typename Combine>
PRIMER_DEVICE T scan(const Group& tile, T value, Combine combine, bool isInclusive,
                     std::false_type) {
    const thread_block_tile<32> warp(0, 1);
    const unsigned warpsBefore = tile.thread_rank() / 32;
    value = scan(warp, value, combine, true, std::true_type());
    const T before = tile.acrossWarps(value, 31, 0, warpsBefore, combine);
    if (warpsBefore > 0) value = combine(value, before);
    if (isInclusive) return value;
    const T earlier = warp.shfl_up(value, 1);
    return warp.thread_rank() > 0 ? earlier : warpsBefore > 0 ? before : T();
}

}  // namespace detail

template <typename Group, typename T, typename Combine = plus<T>>
PRIMER_DEVICE T inclusive_scan(const Group& group, T value, Combine combine = {}) {
    return detail::scan(group, value, combine, true, std::is_base_of<detail::LaneGroup, Group>());
}

template <typename Group, typename T, typename Combine = plus<T>>
PRIMER_DEVICE T exclusive_scan(const Group& group, T value, Combine combine = {}) {
    return detail::scan(group, value, combine, false, std::is_base_of<detail::LaneGroup, Group>());
}

}  // namespace cooperative_groups
