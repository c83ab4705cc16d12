// Which elements of a matrix each lane holds. CUDA leaves this open for WMMA, but programs rely on
// it, so it is what an H100 does.
#pragma once

#include <array>
#include <cstddef>

#include "emulator/tensor_cores.h"

namespace primer::emulator {

struct Place {
    int row;
    int column;
};

inline size_t sizeOf(Element element) {
    return element == Element::Half || element == Element::Bfloat ? 2 : 4;
}

// One past the last row and the last column.
inline Place shapeOf(const Fragment& fragment) {
    return {fragment.role == Role::B ? fragment.k : fragment.m,
            fragment.role == Role::A ? fragment.k : fragment.n};
}

// By lane, then by the index of the value in that lane.
using Places = std::array<std::array<Place, 16>, 32>;
const Places& placesOf(const Fragment& fragment);

}  // namespace primer::emulator
