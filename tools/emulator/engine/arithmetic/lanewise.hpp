// Turns a function of one lane's values into an action. The function's parameters are the
// instruction's sources, in order, and then, if it wants it, the opcode's Modifiers.
#pragma once

#include <type_traits>
#include <utility>

#include "engine/arithmetic/integers.hpp"
#include "engine/step.hpp"

// For a rare path, which vectorised() would otherwise copy into each of its callers.
#define PRIMER_OUT_OF_LINE __attribute__((noinline))

namespace primer::emulator {

inline scalar::Modifiers modifiersOf(const Step& step) {
    return scalar::bitCast<scalar::Modifiers>(step.options());
}

// How a register holds a T.
template <typename T>
using Held = std::conditional_t<sizeof(T) >= 4, T,
                                std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>>;

template <typename T>
struct SourceOf {
    SourceOf(const Step& step, size_t operand) : values(step.values<Held<T>>(operand)) {}
    T operator[](unsigned lane) const { return static_cast<T>(values[lane]); }
    const Held<T>* values;
};

template <>
struct SourceOf<scalar::Modifiers> {
    SourceOf(const Step& step, size_t /*operand*/) : value(modifiersOf(step)) {}
    scalar::Modifiers operator[](unsigned /*lane*/) const { return value; }
    scalar::Modifiers value;
};

template <auto function, typename = decltype(function)>
struct Lanewise;

template <auto function, typename R, typename... Parameters>
struct Lanewise<function, R (*)(Parameters...)> {
    static constexpr std::index_sequence_for<Parameters...> kSources{};

    static PerLane<Held<R>> fill(SourceOf<Parameters>... sources) {
        PerLane<Held<R>> results;
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < kLanes; ++lane) results[lane] = function(sources[lane]...);
        return results;
    }

    // The function must be safe on the garbage that idle lanes hold.
    template <size_t... index>
    static PerLane<Held<R>> allLanes(const Step& step, std::index_sequence<index...> /*all*/) {
        return fill({step, index + 1}...);
    }

    template <size_t... index>
    static void activeLanes(const Step& step, std::index_sequence<index...> /*all*/) {
        for (Lanes left = step.lanes; left != 0; left &= left - 1) {
            const unsigned lane = firstLane(left);
            step.values<Held<R>>(0)[lane] =
                function(SourceOf<Parameters>(step, index + 1)[lane]...);
        }
    }
};

template <auto function>
void runAtOnce(Step& step) {
    step.write(0, Lanewise<function>::allLanes(step, Lanewise<function>::kSources));
}

// Quick to run, for the common forms.
template <auto function>
ptx::Run atOnce() {
    return vectorised<runAtOnce<function>>();
}

// Quick to compile, for the rare ones.
template <auto function>
ptx::Run laneByLane() {
    return [](Step& step) { Lanewise<function>::activeLanes(step, Lanewise<function>::kSources); };
}

// The choice for the opcode's type: of 16, 32 or 64 bits.
inline ptx::Run bySize(const ptx::Opcode& opcode, ptx::Run for16, ptx::Run for32, ptx::Run for64) {
    const unsigned bits = opcode.types[0].bits;
    return bits == 16 ? for16 : bits == 64 ? for64 : for32;
}

inline ptx::Run bySign(const ptx::Opcode& opcode, ptx::Run forUnsigned, ptx::Run forSigned) {
    return opcode.types[0].isSigned() ? forSigned : forUnsigned;
}

}  // namespace primer::emulator
