// Which elements of a matrix each lane holds. CUDA leaves this open for WMMA, but programs rely on
// it, so it is what an H100 does.
#pragma once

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

// The matrix is cut into pieces of 8 lines, and each line is shared by 4 lanes. The lines are the
// rows of A and of the accumulator, and the columns of B.
inline Place placeOf(const Fragment& fragment, int lane, int index) {
    // A tensor core's A has 16 rows, so an 8 x 32 product is worked out transposed.
    if (fragment.m == 8) {
        const Role role = fragment.role == Role::A   ? Role::B
                          : fragment.role == Role::B ? Role::A
                                                     : Role::Accumulator;
        const Place place = placeOf(
            {role, fragment.element, fragment.n, fragment.m, fragment.k, nullptr, 0}, lane, index);
        return {place.column, place.row};
    }
    const Place shape = shapeOf(fragment);
    index %= shape.row * shape.column / 32;
    const int perLane = fragment.element == Element::Tf32 ? 1 : 2;
    const int piece = index / perLane;
    const int line = lane / 4;
    const int along = lane % 4 * perLane + index % perLane;
    const int length = 4 * perLane;
    if (fragment.role == Role::B) return {piece % 2 * length + along, piece / 2 * 8 + line};
    const int across = shape.column / length;
    return {piece / (2 * across) * 16 + piece % 2 * 8 + line, piece / 2 % across * length + along};
}

}  // namespace primer::emulator
