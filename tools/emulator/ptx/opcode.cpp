#include "ptx/opcode.hpp"

#include <algorithm>
#include <cstdio>

namespace primer::emulator::ptx {

std::optional<Type> typeNamed(std::string_view name) {
    using Kind = Type::Kind;
    // clang-format off
    static constexpr Type kTypes[] = {
        {"b8", Kind::Bits, 8}, {"b16", Kind::Bits, 16}, {"b32", Kind::Bits, 32}, {"b64", Kind::Bits, 64},
        {"u8", Kind::Unsigned, 8}, {"u16", Kind::Unsigned, 16}, {"u32", Kind::Unsigned, 32}, {"u64", Kind::Unsigned, 64},
        {"s8", Kind::Signed, 8}, {"s16", Kind::Signed, 16}, {"s32", Kind::Signed, 32}, {"s64", Kind::Signed, 64},
        {"f16", Kind::Float, 16}, {"bf16", Kind::Float, 16}, {"f32", Kind::Float, 32}, {"f64", Kind::Float, 64},
        {"f16x2", Kind::Float, 32}, {"bf16x2", Kind::Float, 32}, {"tf32", Kind::Float, 32},
        {"e4m3", Kind::Float, 8}, {"e5m2", Kind::Float, 8}, {"e4m3x2", Kind::Float, 16}, {"e5m2x2", Kind::Float, 16},
        {"pred", Kind::Predicate, 1}};
    // clang-format on
    for (const Type& type : kTypes) {
        if (type.name == name) return type;
    }
    return std::nullopt;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
        parts.push_back(text.substr(start, text.find(separator, start) - start));
    return parts;
}

Opcode::Opcode(std::string_view whole) : text(whole), name(whole.substr(0, whole.find('.'))) {
    if (name == text) return;
    for (const std::string_view modifier : split(whole.substr(name.size() + 1), '.')) {
        modifiers.emplace_back(modifier);
        if (const std::optional<Type> type = typeNamed(modifier)) types.push_back(*type);
    }
}

bool Opcode::isOneOf(std::initializer_list<std::string_view> names) const {
    return std::find(names.begin(), names.end(), name) != names.end();
}

bool Opcode::has(std::string_view modifier) const {
    return std::find(modifiers.begin(), modifiers.end(), modifier) != modifiers.end();
}

Shape Opcode::shape() const {
    Shape shape{};
    for (const std::string& modifier : modifiers) {
        if (std::sscanf(modifier.c_str(), "m%un%uk%u", &shape.m, &shape.n, &shape.k) == 3) break;
    }
    return shape;
}

unsigned Opcode::vectorLength() const {
    return has("v4") || has("x4") ? 4 : has("v2") || has("x2") ? 2 : 1;
}

}  // namespace primer::emulator::ptx
