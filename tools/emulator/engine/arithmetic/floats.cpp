#include "engine/arithmetic/floats.hpp"

namespace primer::emulator::scalar {

static double leastNormal(Number type) {
    return type == Number::Half ? 0x1p-14 : 0x1p-126;
}

double firstNan(std::initializer_list<double> operands) {
    for (const double operand : operands) {
        if (std::isnan(operand)) return operand;
    }
    return bitCast<double>(kDoubleNan);
}

double decode(Number type, uint64_t bits, bool flushes) {
    if (type == Number::Double) return bitCast<double>(bits);
    const double value = type == Number::Float ? bitCast<float>(static_cast<uint32_t>(bits))
                                               : widen(formatOf(type), static_cast<uint16_t>(bits));
    return flushes && std::fabs(value) < leastNormal(type) ? std::copysign(0.0, value) : value;
}

uint64_t roundTo(Number type, double value, Rounding rounding) {
    if (type == Number::Double) return bitCast<uint64_t>(value);
    if (type != Number::Float) return narrow(formatOf(type), value, rounding);
    const auto single = roundedAs<float>(value, rounding);
    return std::isnan(single) ? kFloatNan : bitCast<uint32_t>(single);
}

__attribute__((noinline)) uint64_t encode(Modifiers modifiers, double value) {
    const Number type = modifiers.result;
    if (modifiers.saturates) value = value > 0 ? std::min(value, 1.0) : 0;
    if (modifiers.rectifies && value <= 0) value = 0;
    if (modifiers.staysFinite) {
        const double largest = type == Number::Half ? 65504 : 0x1.fep127;
        value = std::clamp(value, -largest, largest);
    }
    // A number is flushed if it would be too small even with all of its precision.
    if (modifiers.flushes && std::fabs(value) < leastNormal(type) &&
        std::fabs(decode(type, roundTo(type, 2 * value, modifiers.rounding()))) <
            2 * leastNormal(type))
        value = std::copysign(0.0, value);
    return roundTo(type, value, modifiers.rounding());
}

uint64_t sumOf(Modifiers modifiers, uint64_t a, uint64_t b, bool isGlobal) {
    const auto part = [&](unsigned shift) {
        const double x = decode(modifiers.source, a >> shift, modifiers.flushes);
        const double y = decode(modifiers.source, b >> shift, modifiers.flushes);
        if (!std::isnan(x + y)) return encode(modifiers, x + y) << shift;
        return encode(modifiers, isGlobal ? firstNan({y, x}) : quieted(firstNan({x, y}))) << shift;
    };
    return modifiers.isPair ? part(0) | part(16) : part(0);
}

}  // namespace primer::emulator::scalar
