// cvt.
#include "engine/arithmetic/actions.hpp"
#include "model/observer.hpp"

namespace primer::emulator {
namespace scalar {
namespace {

// Cuts an integer down to the source's type, and then to the result's.
template <typename T>
struct Resizing {
    Resizing(Modifiers modifiers)
        : source(bitsOf(modifiers.source), isSigned(modifiers.source)),
          result(bitsOf(modifiers.result), isSigned(modifiers.result)) {}

    Extension<T> source, result;
};

template <typename To, typename From>
To resize(From value, Resizing<To> resizing) {
    return resizing.result(resizing.source(value));
}

template <typename To, typename From>
To cast(From value) {
    return static_cast<To>(value);
}

int32_t truncateToInt(float value) {
    const auto inside = static_cast<int32_t>(std::fabs(value) < 0x1p31F ? value : 0);
    return value >= 0x1p31F ? INT32_MAX : value <= -0x1p31F ? INT32_MIN : inside;
}

float floatToWhole(float value, Modifiers modifiers) {
    return static_cast<float>(roundToWhole(value, modifiers.rounding()));
}

uint64_t fromInteger(uint64_t bits, Modifiers modifiers) {
    const bool hasSign = isSigned(modifiers.source);
    bits = extend(bits, bitsOf(modifiers.source), hasSign);
    const __int128_t exact = hasSign ? __int128_t{static_cast<int64_t>(bits)} : __int128_t{bits};
    if (isInteger(modifiers.result)) {
        const bool keepsSign = isSigned(modifiers.result);
        const __int128_t most = lowBits(bitsOf(modifiers.result) - (keepsSign ? 1 : 0));
        return static_cast<uint64_t>(std::clamp<__int128_t>(exact, keepsSign ? ~most : 0, most));
    }
    if (modifiers.result != Number::Double) return encode(modifiers, integerToOdd(bits, hasSign));
    const double nearest =
        hasSign ? static_cast<double>(static_cast<int64_t>(bits)) : static_cast<double>(bits);
    const __int128_t error = static_cast<__int128_t>(nearest) - exact;
    const Rounding rounding = modifiers.rounding() != Rounding::Zero ? modifiers.rounding()
                              : exact < 0                            ? Rounding::Up
                                                                     : Rounding::Down;
    const bool isWrong =
        rounding == Rounding::Up ? error < 0 : rounding == Rounding::Down && error > 0;
    return encode(modifiers,
                  isWrong ? std::nextafter(nearest, error < 0 ? INFINITY : -INFINITY) : nearest);
}

// In a conversion, .ftz is only for floats, and not for one that becomes a half.
uint64_t convert(uint64_t bits, Modifiers modifiers) {
    const Number from = modifiers.source;
    const Number to = modifiers.result;
    if (isInteger(from)) return fromInteger(bits, modifiers);
    if (from == to && !modifiers.toWhole && !modifiers.flushes && !modifiers.saturates) return bits;
    const bool flushes = modifiers.flushes && from == Number::Float && to != Number::Half;
    double value = decode(from, bits, flushes);
    if (flushes && std::isnan(value)) value = bitCast<float>(kFloatNan);
    if (isInteger(to)) return floatToInteger(value, modifiers);
    if (modifiers.toWhole) value = roundToWhole(value, modifiers.rounding());

    // To or from a double, a NaN keeps its sign and the start of its fraction.
    if (std::isnan(value) && !modifiers.saturates) {
        if (to == Number::Double) return bitCast<uint64_t>(quieted(value));
        if (from == Number::Double && to == Number::Float)
            return bitCast<uint32_t>(static_cast<float>(value));
        if (from == Number::Double)
            return narrowDouble(to == Number::Half ? Format::Half : Format::Bfloat, value);
        if (from == Number::Bfloat && to == Number::Float && !modifiers.flushes) return bits << 16;
    }
    modifiers.flushes = modifiers.flushes && to == Number::Float;
    return encode(modifiers, value);
}

// TF32 is a float with 10 bits of fraction. Ties round away from zero.
uint32_t roundToTf32(float value) {
    return (bitCast<uint32_t>(value) + (std::isfinite(value) ? 0x1000 : 0)) & ~0x1fffU;
}

// With two sources, the first gives the upper element of a pair.
PRIMER_OUT_OF_LINE void convertExactly(Step& step) {
    const Modifiers modifiers = modifiersOf(step);
    const auto resultOf = [&](size_t operand, unsigned lane) {
        const uint64_t bits = step.bits(operand, lane);
        const uint64_t result = convert(bits, modifiers);
        if (modifiers.result == Number::Half && isObserved()) {
            const double source = isInteger(modifiers.source) ? 0 : decode(modifiers.source, bits);
            noteResult(step, lane, Number::Half, result, &source, 1);
        }
        return result;
    };
    forEachLane(step.lanes, [&](unsigned lane) {
        const uint64_t first = resultOf(1, lane);
        step.set(0, lane, modifiers.isPair ? first << 16 | resultOf(2, lane) : first);
    });
}

template <auto function>
ptx::Run convertOnCpu() {
    return vectorised<runOnCpu<function, convertExactly>>();
}

ptx::Run conversionFor(Modifiers modifiers) {
    const Number from = modifiers.source;
    const Number to = modifiers.result;
    const auto is = [=](Number result, Number source) { return to == result && from == source; };
    if (modifiers.saturates) return convertExactly;
    if (isInteger(from) && isInteger(to)) {
        if (is(Number::S64, Number::S32)) return atOnce<cast<int64_t, int32_t>>();
        if (bitsOf(from) == 64) {
            return bitsOf(to) == 64 ? atOnce<same<uint64_t>>()
                                    : atOnce<resize<uint32_t, uint64_t>>();
        }
        return bitsOf(to) == 64 ? atOnce<resize<uint64_t, uint32_t>>()
                                : atOnce<resize<uint32_t, uint32_t>>();
    }
    const Rounding rounding = modifiers.rounding();
    if (is(Number::S32, Number::Float) && rounding == Rounding::Zero)
        return atOnce<truncateToInt>();
    if (is(Number::Float, Number::Half)) return convertOnCpu<widenHalf>();
    if (modifiers.flushes) return convertExactly;
    if (is(Number::Float, Number::Float) && modifiers.toWhole) return convertOnCpu<floatToWhole>();
    if (rounding != Rounding::Nearest) return convertExactly;
    if (is(Number::Float, Number::S32)) return atOnce<cast<float, int32_t>>();
    if (is(Number::Float, Number::U32)) return atOnce<cast<float, uint32_t>>();
    if (is(Number::Float, Number::U16)) return atOnce<cast<float, uint16_t>>();
    if (is(Number::Double, Number::S32)) return atOnce<cast<double, int32_t>>();
    if (is(Number::Double, Number::Float)) return convertOnCpu<cast<double, float>>();
    if (is(Number::Float, Number::Double)) return convertOnCpu<cast<float, double>>();
    return convertExactly;
}

}  // namespace
}  // namespace scalar

ptx::Action convertAction(const ptx::Opcode& opcode) {
    if (opcode.has("tf32")) return laneByLane<scalar::roundToTf32>();
    const auto modifiers = scalar::Modifiers::of(opcode);
    return {scalar::conversionFor(modifiers), modifiers.options()};
}

}  // namespace primer::emulator
