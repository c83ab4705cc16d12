#include "engine/arithmetic/actions.hpp"

#include <cfenv>

#include "model/observer.hpp"

namespace primer::emulator {
namespace {

// Makes the CPU round in another direction for a while.
class RoundingMode {
public:
    explicit RoundingMode(Rounding rounding) : isUsual_(rounding == Rounding::Nearest) {
        constexpr int kModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
        if (!isUsual_) std::fesetround(kModes[static_cast<int>(rounding)]);
    }
    ~RoundingMode() {
        if (!isUsual_) std::fesetround(FE_TONEAREST);
    }
    RoundingMode(const RoundingMode&) = delete;
    RoundingMode& operator=(const RoundingMode&) = delete;

private:
    bool isUsual_;
};

// Of several NaNs, a GPU passes on the second operand's, except in two of its subroutines.
double nanFor(const Step& step, const FloatSources& x) {
    const std::string& name = step.opcode().name;
    return name == "div" || name == "__nv_fdim" ? scalar::firstNan({x[0], x[1]})
                                           : scalar::firstNan({x[1], x[2], x[0]});
}

PRIMER_OUT_OF_LINE void moveParts(Step& step) {
    const size_t destinations = step.instruction->destinations;
    const size_t sources = step.operandCount() - destinations;
    const unsigned bits = step.opcode().types[0].bits;
    const unsigned bitsIn = bits / sources;
    const unsigned bitsOut = bits / destinations;
    forEachLane(step.lanes, [&](unsigned lane) {
        uint64_t whole = 0;
        for (size_t part = 0; part < sources; ++part)
            whole |= (step.bits(destinations + part, lane) & scalar::lowBits(bitsIn))
                     << part * bitsIn;
        for (size_t part = 0; part < destinations; ++part)
            step.set(part, lane, whole >> part * bitsOut & scalar::lowBits(bitsOut));
    });
}

template <typename T>
void moveRegister(Step& step) {
    if (step.operandCount() > 2) return moveParts(step);
    runAtOnce<scalar::same<T>>(step);
}

}  // namespace

ptx::Action moveAction(const ptx::Opcode& opcode) {
    return opcode.types[0].isWide() ? vectorised<moveRegister<uint64_t>>()
                                    : vectorised<moveRegister<uint32_t>>();
}

// As in hardware, a subtraction adds the complement: its carry is 1 when it does not borrow.
void addWithCarry(Step& step) {
    const ptx::Opcode& opcode = step.opcode();
    const unsigned bits = opcode.types[0].bits;
    const bool hasSign = opcode.types[0].isSigned();
    const bool subtracts = opcode.name[0] == 's';
    const bool multiplies = opcode.name[0] == 'm';
    const unsigned productShift = opcode.has("hi") ? bits : 0;
    const bool writesCarry = opcode.has("cc");
    uint32_t* carry = step.values(step.operandCount() - 1);
    forEachLane(step.lanes, [&](unsigned lane) {
        const auto source = [&](size_t operand) {
            return scalar::extend<__uint128_t>(step.bits(operand, lane), bits, hasSign);
        };
        const __uint128_t mask = scalar::lowBits(bits);
        const __uint128_t a = multiplies ? source(1) * source(2) >> productShift : source(1);
        const __uint128_t b = multiplies ? source(3) : subtracts ? ~source(2) : source(2);
        const unsigned carryIn = opcode.name.back() == 'c' ? carry[lane] : subtracts ? 1 : 0;
        const __uint128_t sum = (a & mask) + (b & mask) + carryIn;
        step.set(0, lane, static_cast<uint64_t>(sum));
        if (writesCarry) carry[lane] = static_cast<uint32_t>(sum >> bits);
    });
}

// dp4a multiplies four bytes by four bytes, and dp2a two halves by two bytes.
void dotProductOfParts(Step& step) {
    const ptx::Opcode& opcode = step.opcode();
    const unsigned bitsOfA = opcode.name == "dp4a" ? 8 : 16;
    const unsigned skipped = opcode.has("hi") ? 16 : 0;
    forEachLane(step.lanes, [&](unsigned lane) {
        uint32_t sum = step.values(3)[lane];
        for (unsigned part = 0; part < 32 / bitsOfA; ++part) {
            const uint32_t a = step.values(1)[lane] >> part * bitsOfA;
            const uint32_t b = step.values(2)[lane] >> (skipped + part * 8);
            sum += scalar::extend(a, bitsOfA, opcode.types[0].isSigned()) *
                   scalar::extend(b, 8, opcode.types[1].isSigned());
        }
        step.values(0)[lane] = sum;
    });
}

void noteResult(const Step& step, unsigned lane, scalar::Number type, uint64_t result,
                const double* sources, size_t count) {
    const double value = scalar::decode(type, result);
    if (std::isfinite(value) || (std::isinf(value) && type != scalar::Number::Half)) return;
    const bool isNan = std::isnan(value);
    for (size_t index = 0; index < count; ++index) {
        if (isNan ? std::isnan(sources[index]) : !std::isfinite(sources[index])) return;
    }
    const auto kind = isNan ? Hazard::Kind::MadeNan : Hazard::Kind::HalfOverflow;
    notify(&WarpObserver::noticed, Hazard{kind, step.site(), Lanes{1} << lane});
}

void noteZeroDivisors(const Step& step) {
    forEachLane(isObserved() ? step.lanes : 0, [&](unsigned lane) {
        if (step.bits(2, lane) != 0) return;
        notify(&WarpObserver::noticed,
               Hazard{Hazard::Kind::DivisionByZero, step.site(), Lanes{1} << lane});
    });
}

void runInDoubles(Step& step, FloatOperation operation) {
    const scalar::Modifiers modifiers = modifiersOf(step);
    const size_t count = step.operandCount() - 1;
    const auto resultOf = [&](unsigned lane, unsigned shift) {
        FloatSources sources{};
        for (size_t index = 0; index < count; ++index) {
            const uint64_t bits = step.bits(index + 1, lane) >> shift;
            sources[index] = scalar::quieted(decode(modifiers.source, bits, modifiers.flushes));
        }
        const double value = (RoundingMode(modifiers.rounding()), operation(sources, modifiers));
        const uint64_t result =
            encode(modifiers, std::isnan(value) ? nanFor(step, sources) : value);
        if (isObserved()) noteResult(step, lane, modifiers.result, result, sources.data(), count);
        return result << shift;
    };
    forEachLane(step.lanes, [&](unsigned lane) {
        step.set(0, lane, resultOf(lane, 0) | (modifiers.isPair ? resultOf(lane, 16) : 0));
    });
}

}  // namespace primer::emulator
