// Stands in for the CUDA Toolkit's header of the same name. Values are combined in the order that
// a GPU uses, so that floats are rounded alike.
#pragma once

#include <cooperative_groups.h>

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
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
#undef PRIMER_COMBINATION

template <typename Group, typename T, typename Combine = plus<T>>
PRIMER_DEVICE T inclusive_scan(const Group& group, T value, Combine combine = {}) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        const T earlier = group.shfl_up(value, distance);
        if (distance <= group.thread_rank()) value = combine(value, earlier);
    }
    return value;
}

template <typename Group, typename T, typename Combine = plus<T>>
PRIMER_DEVICE T exclusive_scan(const Group& group, T value, Combine combine = {}) {
    const T earlier = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? T() : earlier;
}

}  // namespace cooperative_groups
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
