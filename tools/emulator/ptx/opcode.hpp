// An instruction's name with its modifiers and types, such as cvt.rn.f32.s32.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace primer::emulator::ptx {

struct Type {
    enum class Kind : uint8_t { Bits, Unsigned, Signed, Float, Predicate };

    std::string_view name;  // "bf16x2"
    Kind kind;
    unsigned bits;

    bool isSigned() const { return kind == Kind::Signed; }
    bool isFloat() const { return kind == Kind::Float; }
    bool isWide() const { return bits == 64; }
    unsigned bytes() const { return (bits + 7) / 8; }
};

std::optional<Type> typeNamed(std::string_view name);

std::vector<std::string_view> split(std::string_view text, char separator);

// Of a product of matrices: A is m x k, and B is k x n.
struct Shape {
    unsigned m, n, k;
};

struct Opcode {
    explicit Opcode(std::string_view whole);

    bool has(std::string_view modifier) const;
    bool isOneOf(std::initializer_list<std::string_view> names) const;

    Shape shape() const;  // as in .m16n8k16

    // 4 for .v4 or .x4, and 1 if there is no such modifier.
    unsigned vectorLength() const;

    std::string text;
    std::string name;                    // "cvt"
    std::vector<std::string> modifiers;  // "rn", "f32", "s32"
    std::vector<Type> types;             // those modifiers that are types
};

}  // namespace primer::emulator::ptx
