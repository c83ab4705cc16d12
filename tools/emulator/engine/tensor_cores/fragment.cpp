#include "engine/tensor_cores/fragment.hpp"

#include <algorithm>
#include <cstdio>

#include "engine/arithmetic/integers.hpp"

namespace primer::emulator {
namespace {

using Role = Fragment::Role;

struct Place {
    unsigned row;
    unsigned column;
};

// The matrix is cut into pieces of 8 lines, and each line is shared by 4 lanes, which hold `run`
// neighbours each. The lines are the rows of A and of the accumulator, and the columns of B.
Place placeOf(Role role, Place shape, unsigned run, unsigned lane, unsigned index) {
    const unsigned piece = index / run;
    const unsigned line = lane / 4;
    const unsigned along = lane % 4 * run + index % run;
    const unsigned length = 4 * run;
    if (role == Role::B) {
        const unsigned deep = shape.row / length;
        return {piece % deep * length + along, piece / deep * 8 + line};
    }
    const unsigned across = shape.column / length;
    return {piece / (2 * across) * 16 + piece % 2 * 8 + line, piece / 2 % across * length + along};
}

}  // namespace

Fragment::Fragment(const ptx::Opcode& opcode, Role role, const ptx::Type& element)
    : type(scalar::numberOf(element)), bits(element.bits), perRegister(std::max(32 / bits, 1U)) {
    unsigned m = 0;
    unsigned n = 0;
    unsigned k = 0;
    for (const std::string& modifier : opcode.modifiers) {
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the table has checked it
        if (std::sscanf(modifier.c_str(), "m%un%uk%u", &m, &n, &k) == 3) break;
    }
    rows = role == Role::B ? k : m;
    columns = role == Role::A ? k : n;
    const unsigned distinct = rows * columns / kLanes;
    const bool isInput = role != Role::Accumulator;
    const bool repeats = opcode.name == "wmma" && isInput && type == scalar::Number::Half;
    registers = repeats ? 8 : distinct / perRegister;

    // A tensor core's A has 16 rows, so an 8 x 32 product is worked out transposed.
    const bool isTransposed = n == 32;
    if (isTransposed && isInput) role = role == Role::A ? Role::B : Role::A;
    const Place shape = isTransposed ? Place{columns, rows} : Place{rows, columns};
    places.resize(distinct);
    for (unsigned index = 0; index < distinct; ++index) {
        for (unsigned lane = 0; lane < kLanes; ++lane) {
            Place place = placeOf(role, shape, isInput ? perRegister : 2, lane, index);
            if (isTransposed) std::swap(place.row, place.column);
            places[index][lane] = place.row * columns + place.column;
        }
    }
}

void Fragment::gather(const Step& step, size_t first, Elements& elements) const {
    const uint64_t mask = scalar::lowBits(bits);
    for (size_t index = 0; index < places.size(); ++index) {
        const size_t operand = first + index / perRegister;
        const unsigned shift = index % perRegister * bits;
        const auto take = [&, &place = places[index]](const auto* values) {
            for (unsigned lane = 0; lane < kLanes; ++lane)
                elements[place[lane]] = values[lane] >> shift & mask;
        };
        bits == 64 ? take(step.values<uint64_t>(operand)) : take(step.values(operand));
    }
}

void Fragment::scatter(const Step& step, size_t first, const Elements& elements) const {
    for (size_t number = 0; number < registers; ++number) {
        PerLane<uint64_t> values{};
        for (unsigned part = 0; part < perRegister; ++part) {
            const PerLane<uint16_t>& place = places[(number * perRegister + part) % places.size()];
            for (unsigned lane = 0; lane < kLanes; ++lane)
                values[lane] |= elements[place[lane]] << part * bits;
        }
        if (bits == 64) {
            std::copy(values.begin(), values.end(), step.values<uint64_t>(first + number));
        } else {
            std::copy(values.begin(), values.end(), step.values(first + number));
        }
    }
}

}  // namespace primer::emulator
