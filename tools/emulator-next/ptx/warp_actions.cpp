#include <array>

#include "libraries/fragment_layout.hpp"
#include "libraries/tensor_cores.hpp"
#include "ptx/actions.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator::ptx {
namespace {

using Registers = std::array<uint32_t, 4>;

Element elementOf(Type type) {
    if (type.kind == Type::Kind::Half) return Element::Half;
    if (type.kind == Type::Kind::Bfloat) return Element::Bfloat;
    return type.kind == Type::Kind::Tf32 ? Element::Tf32 : Element::Float;
}

Fragment fragmentIn(const Execution& x, size_t operand, Role role, int depth, Registers& values) {
    Fragment fragment{role, elementOf(x.type(operand)), 16, 8, depth, values.data(), 0};
    const Place shape = shapeOf(fragment);
    fragment.count = shape.row * shape.column / 32;
    x.requireLength(operand, fragment.count * sizeOf(fragment.element) / sizeof(uint32_t));
    for (size_t i = 0; i < x.length(operand); ++i) values[i] = x.bits(operand, i);
    return fragment;
}

void setAll(const Execution& x, const Registers& values) {
    for (size_t i = 0; i < x.length(0); ++i) x.set(values[i], i);
}

}  // namespace

void loadMatrices(const Execution& x) {
    const unsigned count = x.has("x4") ? 4 : x.has("x2") ? 2 : 1;
    x.requireLength(0, count);
    const char* row = running.lane() < 8 * count ? addressIn(x, 1, x.has("shared")) : nullptr;
    Registers loaded{};
    emulator::loadMatrices(loaded.data(), count, row, x.has("trans"), x.origin());
    setAll(x, loaded);
}

void multiply(const Execution& x, int depth) {
    std::array<Registers, 4> values{};
    emulator::multiply(
        {fragmentIn(x, 0, Role::Accumulator, depth, values[0]),
         fragmentIn(x, 1, Role::A, depth, values[1]), fragmentIn(x, 2, Role::B, depth, values[2]),
         fragmentIn(x, 3, Role::Accumulator, depth, values[3]), false},
        x.origin());
    setAll(x, values[0]);
}

// The fourth operand holds a mask for the lane's segment, and the last lane that may be read.
void shuffleLanes(const Execution& x) {
    const auto lane = static_cast<int>(running.lane());
    const auto operand = static_cast<int>(x.bits(2) & 31);
    const auto segment = static_cast<int>(x.bits(3) >> 8 & 31);
    const int limit = (lane & segment) | (static_cast<int>(x.bits(3) & 31) & ~segment);
    const int source = x.has("up")     ? lane - operand
                       : x.has("down") ? lane + operand
                       : x.has("bfly") ? lane ^ operand
                                       : (lane & segment) | (operand & ~segment);
    const bool isInRange = x.has("up") ? source >= limit : source <= limit;
    meetLanes(x.bits(4), x.bits(1), x.origin().site);
    x.set(shuffledValue(Shuffle::Index, isInRange ? source : lane, kLanes));
    x.set(isInRange ? 1 : 0, 1);
}

void vote(const Execution& x) {
    meetLanes(x.bits(2), x.bits(1) & 1, x.origin().site);
    const unsigned ballot = lanesThatOffered(1);
    x.set(x.has("ballot") ? ballot : Word{x.has("any") ? ballot != 0 : ballot == lanesThatMet()});
}

}  // namespace primer::emulator::ptx
