// What the headers of NVIDIA's libraries share.
#pragma once

#include "qualifiers.h"

namespace primer {
namespace emulator {

// Under --check, follows each library call that is a statement by itself.
void libraryResultIgnored();

}  // namespace emulator
}  // namespace primer

// Declares a function that cannot be called, so that the compiler's error says why.
#define PRIMER_MISSING_FUNCTION(Result, name)                                                \
    template <typename... Arguments>                                                         \
    Result name(Arguments...) {                                                              \
        static_assert(sizeof...(Arguments) == ~0UL, "the emulator does not support " #name); \
        return Result();                                                                     \
    }
