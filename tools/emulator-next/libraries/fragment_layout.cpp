#include "libraries/fragment_layout.hpp"

#include <map>
#include <tuple>

#include "model/observer.hpp"

namespace primer::emulator {
namespace {

// The matrix is cut into pieces of 8 lines, and each line is shared by 4 lanes. The lines are the
// rows of A and of the accumulator, and the columns of B.
Place placeOf(const Fragment& fragment, int lane, int index) {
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

}  // namespace

const Places& placesOf(const Fragment& fragment) {
    const Unwatched unwatched;
    static thread_local std::map<std::tuple<Role, Element, int, int, int>, Places> known;
    const auto [entry, isNew] =
        known.try_emplace({fragment.role, fragment.element, fragment.m, fragment.n, fragment.k});
    for (int lane = 0; isNew && lane < 32; ++lane) {
        for (int index = 0; index < fragment.count; ++index)
            entry->second[lane][index] = placeOf(fragment, lane, index);
    }
    return entry->second;
}

}  // namespace primer::emulator
