// setp, set, slct and testp.
#include "engine/arithmetic/actions.hpp"

namespace primer::emulator {
namespace {

// `shift` picks an element of a pair.
bool holds(scalar::Modifiers modifiers, uint64_t a, uint64_t b, unsigned shift = 0) {
    const scalar::Number type = modifiers.source;
    if (!isInteger(type)) {
        return scalar::compare(decode(type, a >> shift, modifiers.flushes),
                               decode(type, b >> shift, modifiers.flushes), modifiers) != 0;
    }
    a = extend(a, type);
    b = extend(b, type);
    return (isSigned(type)
                ? scalar::compare(static_cast<int64_t>(a), static_cast<int64_t>(b), modifiers)
                : scalar::compare(a, b, modifiers)) != 0;
}

}  // namespace

// A second destination gets the opposite answer, or that of a pair's second element.
void setPredicates(Step& step) {
    const scalar::Modifiers modifiers = modifiersOf(step);
    const size_t first = step.instruction->destinations;
    const bool combines = step.operandCount() == first + 3;
    const auto combine = !combines || step.opcode().has("and") ? &scalar::bitAnd<uint32_t>
                         : step.opcode().has("or")             ? &scalar::bitOr<uint32_t>
                                                               : &scalar::bitXor<uint32_t>;
    forEachLane(step.lanes, [&](unsigned lane) {
        const uint64_t a = step.bits(first, lane);
        const uint64_t b = step.bits(first + 1, lane);
        const uint32_t other = combines ? step.values(first + 2)[lane] : 1;
        const bool answer = holds(modifiers, a, b);
        step.set(0, lane, combine(answer ? 1 : 0, other));
        if (first == 1) return;
        const bool second = modifiers.isPair ? holds(modifiers, a, b, 16) : !answer;
        step.set(1, lane, combine(second ? 1 : 0, other));
    });
}

// True is 1.0 in a float, and all ones in an integer.
void setNumber(Step& step) {
    const scalar::Modifiers modifiers = modifiersOf(step);
    const uint64_t ones = modifiers.isPair ? 0xffff : 0xffffffff;
    const uint64_t yes = isInteger(modifiers.result) ? ones : encode(modifiers, 1);
    forEachLane(step.lanes, [&](unsigned lane) {
        const auto part = [&](unsigned shift) {
            return holds(modifiers, step.bits(1, lane), step.bits(2, lane), shift) ? yes << shift
                                                                                   : 0;
        };
        step.set(0, lane, modifiers.isPair ? part(0) | part(16) : part(0));
    });
}

void selectBySign(Step& step) {
    scalar::Modifiers modifiers = modifiersOf(step);
    modifiers.choice = scalar::Greater | scalar::Equal;
    forEachLane(step.lanes, [&](unsigned lane) {
        step.set(0, lane, step.bits(holds(modifiers, step.bits(3, lane), 0) ? 1 : 2, lane));
    });
}

void testClass(Step& step) {
    const ptx::Opcode& opcode = step.opcode();
    forEachLane(step.lanes, [&](unsigned lane) {
        const int kind = opcode.types[0].isWide() ? std::fpclassify(step.values<double>(1)[lane])
                                                  : std::fpclassify(step.values<float>(1)[lane]);
        const bool passes = kind == FP_NAN ? opcode.has("notanumber")
                            : kind == FP_INFINITE
                                ? opcode.has("number") || opcode.has("infinite")
                                : opcode.has("number") || opcode.has("finite") ||
                                      opcode.has(kind == FP_SUBNORMAL ? "subnormal" : "normal");
        step.set(0, lane, passes ? 1 : 0);
    });
}

}  // namespace primer::emulator
