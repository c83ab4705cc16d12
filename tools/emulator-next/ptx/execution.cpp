#include "ptx/execution.hpp"

#include <cfloat>
#include <cmath>

#include "model/device.hpp"
#include "model/fault.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator::ptx {
namespace {

constexpr Word (*kSpecialValues[])() = {
#define SPECIAL(name, value) []() -> Word { return value; },
#include "ptx/special_registers.def"
#undef SPECIAL
};

Format formatOf(Type type) {
    return type.kind == Type::Kind::Half ? Format::Half : Format::Bfloat;
}

}  // namespace

Wide integerIn(Word bits, Type type) {
    const Wide range = Wide{1} << type.bits;
    const Wide value = bits & (range - 1);
    return type.kind == Type::Kind::Signed && value >= range / 2 ? value - range : value;
}

double realIn(Word bits, Type type, int part) {
    if (type.bits == 16) return widen(formatOf(type), bits >> 16 * part);
    return type.bits == 32 ? Bits<float>{bits}.value : Bits<double>{bits}.value;
}

Word bitsOf(double value, Type type, Rounding rounding) {
    if (type.bits == 16) return narrow(formatOf(type), value, rounding);
    if (type.bits == 64) return wordOf(value);
    const auto single = static_cast<float>(value);
    if (type.kind == Type::Kind::Tf32) return wordOf(roundToTf32(single));
    return std::isnan(value) ? 0x7fffffff : wordOf(single);
}

bool Execution::isSkipped() const {
    return instruction_.guard && (read(*instruction_.guard) & 1) == 0;
}

void Execution::requireLength(size_t operand, size_t expected) const {
    if (length(operand) == expected) return;
    refuse(origin_, "invalid PTX",
           "Operand " + std::to_string(operand + 1) + " of " + instruction_.name + " must list " +
               std::to_string(expected) + " registers, and not " + std::to_string(length(operand)) +
               ". nvcc refuses this too.",
           "look the instruction's shape up in the PTX manual.");
}

Word Execution::read(const Value& value) const {
    if (value.kind == Value::Kind::Register)
        return value.isNegated ? ~registers_[value.number] : registers_[value.number];
    if (value.kind == Value::Kind::Special) return kSpecialValues[value.number]();
    if (value.kind == Value::Kind::Integer) return value.number;
    return bitsOf(value.real,
                  {Type::Kind::Float, !instruction_.types.empty() && type().bits == 64 ? 64 : 32});
}

Word Execution::bits(size_t operand, size_t index) const {
    return operand < operands() && index < length(operand)
               ? read(instruction_.operands[operand][index])
               : 0;
}

double Execution::real(size_t operand, int part) const {
    return flushed(realIn(bits(operand), type(), part));
}

void Execution::set(Word value, size_t index) const {
    const Operand& destination = instruction_.operands.front();
    if (index < destination.size() && destination[index].kind == Value::Kind::Register)
        registers_[destination[index].number] = value;
}

double Execution::flushed(double value) const {
    const double least = type().kind == Type::Kind::Half ? 0x1p-14
                         : type().bits == 64             ? DBL_MIN
                                                         : FLT_MIN;
    return std::fabs(value) < least && has("ftz") ? value * 0 : value;
}

Word Execution::finish(double value) const {
    if (has("sat")) value = value > 1 ? 1 : value > 0 ? value : 0;
    return bitsOf(flushed(realIn(bitsOf(value, type()), type())), type());
}

double Execution::fused(double a, double b, double c) const {
    if (type().bits == 16) return realIn(narrowProductPlus(formatOf(type()), a, b, c), type());
    return type().bits == 32 ? std::fmaf(a, b, c) : std::fma(a, b, c);
}

// Either side may be a list, whose values are the parts of the other.
void Execution::move() const {
    const int sourceBits = type().bits / static_cast<int>(length(1));
    Word whole = 0;
    for (size_t i = 0; i < length(1); ++i)
        whole |= Word(integerIn(bits(1, i), {Type::Kind::Unsigned, sourceBits})) << i * sourceBits;
    for (size_t i = 0; i < length(0); ++i) set(whole >> i * type().bits / length(0), i);
}

void Execution::compare() const {
    const long double a = type().isInteger() ? static_cast<long double>(integer(1)) : real(1, 0);
    const long double b = type().isInteger() ? static_cast<long double>(integer(2)) : real(2, 0);
    const bool allowsEqual = has("eq") || has("le") || has("ls") || has("ge") || has("hs");
    const bool allowsLess = has("ne") || has("lt") || has("lo") || has("le") || has("ls");
    const bool allowsMore = has("ne") || has("gt") || has("hi") || has("ge") || has("hs");
    const bool holds = (a == b && allowsEqual) || (a < b && allowsLess) || (a > b && allowsMore);
    set(holds ? 1 : 0);
    set(holds ? 0 : 1, 1);
}

void Execution::convert() const {
    const Type to = type(0);
    const Rounding rounding = has("rz") || has("rzi")   ? Rounding::Zero
                              : has("rm") || has("rmi") ? Rounding::Down
                              : has("rp") || has("rpi") ? Rounding::Up
                                                        : Rounding::Nearest;
    if (type().isInteger()) {
        set(to.isInteger()  ? Word(integerIn(integer(1), to))
            : to.bits == 32 ? wordOf(static_cast<float>(integer(1)))
                            : wordOf(static_cast<double>(integer(1))));
    } else if (to.isInteger()) {
        const bool isNanOfDouble = type().bits == 64 && std::isnan(real(1, 0));
        set(isNanOfDouble ? Word{1} << (to.bits - 1)
                          : Word(static_cast<Wide>(roundToInteger(real(1, 0), rounding, to.bits,
                                                                  to.kind == Type::Kind::Signed))));
    } else if (to.isPair) {
        set(bitsOf(real(1, 0), to, rounding) << 16 | bitsOf(real(2, 0), to, rounding));
    } else {
        const bool isToWhole = has("rni") || has("rzi") || has("rmi") || has("rpi");
        set(bitsOf(isToWhole ? roundToWhole(real(1, 0), rounding) : real(1, 0), to, rounding));
    }
}

}  // namespace primer::emulator::ptx
