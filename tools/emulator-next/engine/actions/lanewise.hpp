// Turns a function of one lane's values into an action. The function's parameters are the
// instruction's sources, in order, and then its Modifiers if it wants them.
#pragma once

#include <type_traits>
#include <utility>

#include "engine/actions/modifiers.hpp"
#include "engine/step.hpp"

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
    SourceOf(const Step& step, size_t /*operand*/) : modifiers(modifiersOf(step)) {}
    scalar::Modifiers operator[](unsigned /*lane*/) const { return modifiers; }
    scalar::Modifiers modifiers;
};

template <typename Function>
struct Signature;

template <typename R, typename... Parameters>
struct Signature<R (*)(Parameters...)> {
    using Result = Held<R>;
    using Indices = std::index_sequence_for<Parameters...>;

    template <auto function>
    static void fill(PerLane<Result>& results, SourceOf<Parameters>... sources) {
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < kLanes; ++lane) results[lane] = function(sources[lane]...);
    }

    // For all 32 lanes, so the function must be safe on the garbage that idle lanes hold.
    template <auto function, size_t... index>
    static PerLane<Result> resultsOf(const Step& step, std::index_sequence<index...> /*all*/) {
        PerLane<Result> results;
        fill<function>(results, {step, index + 1}...);
        return results;
    }

    template <auto function, size_t... index>
    static void setActiveLanes(const Step& step, std::index_sequence<index...> /*all*/) {
        for (Lanes left = step.lanes; left != 0; left &= left - 1) {
            const unsigned lane = firstLane(left);
            step.values<Result>(0)[lane] = function(SourceOf<Parameters>(step, index + 1)[lane]...);
        }
    }
};

template <auto function>
auto resultsOf(const Step& step) {
    using Shape = Signature<decltype(function)>;
    return Shape::template resultsOf<function>(step, typename Shape::Indices());
}

template <auto function>
void runAtOnce(Step& step) {
    step.write(0, resultsOf<function>(step));
}

template <auto function>
void runLaneByLane(Step& step) {
    using Shape = Signature<decltype(function)>;
    Shape::template setActiveLanes<function>(step, typename Shape::Indices());
}

// Quick to run, for the common forms.
template <auto function>
ptx::Run atOnce() {
    return vectorised<runAtOnce<function>>();
}

// Quick to compile, for the rare ones.
template <auto function>
ptx::Run laneByLane() {
    return runLaneByLane<function>;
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
