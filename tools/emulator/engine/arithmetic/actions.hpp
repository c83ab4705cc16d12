// The actions of the instructions that only read and write registers.
#pragma once

#include <array>

#include "emulator/extra_maths.h"
#include "engine/arithmetic/floats.hpp"
#include "engine/arithmetic/lanewise.hpp"

namespace primer::emulator {

// mov, which also packs and unpacks {a, b}.
ptx::Action moveAction(const ptx::Opcode& opcode);
ptx::Action convertAction(const ptx::Opcode& opcode);
ptx::Action setpAction(const ptx::Opcode& opcode);
ptx::Action setAction(const ptx::Opcode& opcode);
ptx::Action slctAction(const ptx::Opcode& opcode);
void testClass(Step& step);
void addWithCarry(Step& step);
void dotProductOfParts(Step& step);

// Tells the observers if a lane has made a NaN, or has overflowed a half.
void noteResult(const Step& step, unsigned lane, scalar::Number type, uint64_t result,
                const double* sources, size_t count);

// Works an operation out for each active lane, in any format and with any modifiers.
using FloatSources = std::array<double, 3>;
using FloatOperation = double (*)(const FloatSources& sources, scalar::Modifiers modifiers);
PRIMER_OUT_OF_LINE void runInDoubles(Step& step, FloatOperation operation);

template <auto function>
double withSources(const FloatSources& x, [[maybe_unused]] scalar::Modifiers modifiers) {
    using F = decltype(function);
    using M = scalar::Modifiers;
    if constexpr (std::is_invocable_v<F, double>) {
        return function(x[0]);
    } else if constexpr (std::is_invocable_v<F, double, double>) {
        return function(x[0], x[1]);
    } else if constexpr (std::is_invocable_v<F, double, double, M>) {
        return function(x[0], x[1], modifiers);
    } else if constexpr (std::is_invocable_v<F, double, double, double>) {
        return function(x[0], x[1], x[2]);
    } else {
        return function(x[0], x[1], x[2], modifiers);
    }
}

template <auto function>
PRIMER_OUT_OF_LINE void runExactly(Step& step) {
    runInDoubles(step, withSources<function>);
}

template <auto function>
ptx::Action inDoubles(const ptx::Opcode& opcode) {
    return {runExactly<function>, scalar::Modifiers::of(opcode).options()};
}

// The CPU's own instruction gives a GPU's result, unless that is NaN or, with .ftz, is tiny.
template <auto function, ptx::Run exactly, bool flushes = false>
void runOnCpu(Step& step) {
    using T = typename Lanewise<function>::Result;
    using Word = scalar::Wrapping<T>;
    alignas(32) PerLane<T> results;
    Lanewise<function>::allLanes(step, results.data(), Lanewise<function>::kSources);
    Word unusual = 0;
    PRIMER_INDEPENDENT_LANES
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        unusual |= std::isnan(results[lane]) ? ~Word{0} : 0;
        if (flushes)
            unusual |= std::fabs(results[lane]) == std::numeric_limits<T>::min() ? ~Word{0} : 0;
    }
    if (unusual != 0) return exactly(step);
    if (!step.isWhole)
        return blend(step.values<Word>(0), reinterpret_cast<Word*>(results.data()), step.lanes);
    T* destination = step.values<T>(0);
    PRIMER_INDEPENDENT_LANES
    for (unsigned lane = 0; lane < kLanes; ++lane) destination[lane] = results[lane];
}

template <auto function, typename Signature = decltype(function)>
struct Flushing;

template <auto function, typename... Floats>
struct Flushing<function, float (*)(Floats...)> {
    static float call(Floats... sources) {
        return scalar::flush(function(scalar::flush(sources)...));
    }
};

// `forNarrow` does in doubles what `forFloat` does.
template <auto forFloat, auto forDouble, auto forNarrow = forDouble>
ptx::Action floatAction(const ptx::Opcode& opcode) {
    const auto modifiers = scalar::Modifiers::of(opcode);
    const bool isDouble = modifiers.result == scalar::Number::Double;
    constexpr ptx::Run kWide = runExactly<forDouble>;
    constexpr ptx::Run kNarrow = runExactly<forNarrow>;
    ptx::Run run = isDouble ? kWide : kNarrow;
    if (modifiers.rounding() == Rounding::Nearest && !modifiers.saturates) {
        if (isDouble) run = vectorised<runOnCpu<forDouble, kWide>>();
        if (modifiers.result == scalar::Number::Float) {
            run = modifiers.flushes
                      ? vectorised<runOnCpu<&Flushing<forFloat>::call, kNarrow, true>>()
                      : vectorised<runOnCpu<forFloat, kNarrow>>();
        }
    }
    return {run, modifiers.options()};
}

// A function of the maths library, or an approximate instruction. A GPU's last bits may differ.
template <double (*function)(double)>
ptx::Action unary(scalar::Modifiers modifiers) {
    return {runExactly<function>, modifiers.options()};
}

template <double (*function)(double, double)>
ptx::Action binary(scalar::Modifiers modifiers) {
    return {runExactly<function>, modifiers.options()};
}

namespace scalar {

template <typename T>
T withGpuNan(double value) {
    return sizeof(T) == 4 && std::isnan(value) ? bitCast<float>(kFloatNan) : static_cast<T>(value);
}

// clang-format off
template <typename T> T scaled(T a, int32_t exponent) { return withGpuNan<T>(std::ldexp(double{a}, exponent)); }
template <typename T> T nextAfter(T a, T b) { return withGpuNan<T>(std::nextafter(a, b)); }
template <typename T> int32_t exponentOf(T a) { return a == 0 || std::isnan(a) ? INT32_MIN : std::ilogb(a); }
// clang-format on

}  // namespace scalar
}  // namespace primer::emulator
