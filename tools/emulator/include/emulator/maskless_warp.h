// The shuffles and votes of older textbooks. They have no mask, and take the lanes that are active.
#pragma once

#include "api_types.h"
#include "warp.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#define PRIMER_NEEDS_MASK(name) PRIMER_WARN_ON_USE("today's GPUs need a mask; use " #name "_sync")
#define PRIMER_SHUFFLE(name)                                                            \
    template <typename T>                                                               \
    PRIMER_NEEDS_MASK(name)                                                             \
    PRIMER_DEVICE auto name(T value, int operand, int width = 32) -> decltype(+value) { \
        return name##_sync(__activemask(), value, operand, width);                      \
    }
#define PRIMER_VOTE(Result, name)                                 \
    PRIMER_NEEDS_MASK(name) PRIMER_DEVICE Result name(int vote) { \
        return name##_sync(__activemask(), vote);                 \
    }
PRIMER_SHUFFLE(__shfl)
PRIMER_SHUFFLE(__shfl_up)
PRIMER_SHUFFLE(__shfl_down)
PRIMER_SHUFFLE(__shfl_xor)
PRIMER_VOTE(unsigned, __ballot)
PRIMER_VOTE(int, __any)
PRIMER_VOTE(int, __all)
#undef PRIMER_VOTE
#undef PRIMER_SHUFFLE
#undef PRIMER_NEEDS_MASK
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
