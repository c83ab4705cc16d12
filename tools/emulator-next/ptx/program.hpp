// The text of one asm statement, parsed. cpu-nvcc parses it to refuse what the emulator lacks, and
// the program parses it again to run it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace primer::emulator::ptx {

constexpr size_t kMaxRegisters = 256;

struct Type {
    enum class Kind { Unsigned, Signed, Float, Half, Bfloat, Tf32 };

    Kind kind;
    int bits;             // of one value; 1 for a predicate
    bool isPair = false;  // as f16x2 is

    bool isInteger() const { return kind == Kind::Unsigned || kind == Kind::Signed; }
    size_t bytes() const { return bits / (isPair ? 4 : 8); }
};

struct Value {
    enum class Kind { Register, Special, Integer, Real };

    Kind kind;
    uint64_t number = 0;  // of a register, or an integer's own bits
    double real = 0;
    bool isNegated = false;  // as in !p
    bool isPredicate = false;
};

// One value, the values of {a, b} or a|b, or the terms of the address [a + b].
using Operand = std::vector<Value>;

struct Instruction {
    std::string name;
    size_t row = 0;                  // in instructions.def
    std::vector<std::string> words;  // the opcode and the modifiers
    std::vector<Type> types;
    std::optional<Value> guard;
    std::vector<Operand> operands;

    bool has(std::string_view word) const {
        return std::find(words.begin(), words.end(), word) != words.end();
    }
};

// The first registers are the statement's operands: %0, %1 and so on.
struct Program {
    std::vector<Instruction> instructions;
    size_t registers = 0;
};

// What `parse` throws: "the PTX instruction 'wgmma.fence'", say.
struct Unsupported {
    std::string what;
};

Program parse(std::string_view text, size_t operands);

}  // namespace primer::emulator::ptx
