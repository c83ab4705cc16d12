// One instruction as one thread runs it: its operands, read and written as its types say.
#pragma once

#include "emulator/narrow_floats.h"
#include "emulator/warp.h"
#include "libraries/device_access.hpp"
#include "ptx/program.hpp"

namespace primer::emulator::ptx {

// It holds every signed and unsigned 64-bit value.
using Wide = __int128_t;

Wide integerIn(Word bits, Type type);

// `part` chooses a value of a pair.
double realIn(Word bits, Type type, int part = 0);
Word bitsOf(double value, Type type, Rounding rounding = Rounding::Nearest);

class Execution {
public:
    Execution(const Instruction& instruction, Word* registers, const Origin& origin)
        : instruction_(instruction), registers_(registers), origin_(origin) {}

    const Origin& origin() const { return origin_; }
    bool has(std::string_view word) const { return instruction_.has(word); }
    bool isSkipped() const;

    // The last type is that of the sources.
    Type type() const { return instruction_.types.back(); }
    Type type(size_t number) const { return instruction_.types[number]; }

    size_t operands() const { return instruction_.operands.size(); }
    size_t length(size_t operand) const { return instruction_.operands[operand].size(); }
    bool isPredicate(size_t operand) const {
        return operand < operands() && instruction_.operands[operand].front().isPredicate;
    }
    void requireLength(size_t operand, size_t expected) const;

    // An operand that the instruction does not have reads as 0.
    Word bits(size_t operand, size_t index = 0) const;
    Wide integer(size_t operand) const { return integerIn(bits(operand), type()); }
    double real(size_t operand, int part) const;

    // The destination is the first operand.
    void set(Word value, size_t index = 0) const;

    template <typename Function>
    void setReal(Function function) const {
        Word result = 0;
        for (int part = 0; part <= int{type().isPair}; ++part)
            result |= finish(function(real(1, part), real(2, part), real(3, part))) << 16 * part;
        set(result);
    }

    // a * b + c, rounded once to the instruction's type.
    double fused(double a, double b, double c) const;

    void move() const;
    void compare() const;
    void convert() const;

private:
    Word read(const Value& value) const;
    double flushed(double value) const;
    Word finish(double value) const;

    const Instruction& instruction_;
    Word* registers_;
    const Origin& origin_;
};

}  // namespace primer::emulator::ptx
