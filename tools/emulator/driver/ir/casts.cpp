// In *(float4*)&tile[i], nvcc trusts the cast, and makes one access that must be aligned. clang
// keeps the alignment of `tile`, and would make four. Its notes for alias analysis name the type.
#include <algorithm>

#include "driver/ir/passes.hpp"

namespace primer::emulator::ir {
namespace {

// 0 if it is not known. A type reads !{parent, i64 bytes, !"name", its fields...}.
unsigned long alignmentOfType(const std::string& type) {
    const unsigned long bytes = std::strtoul(between(type, "i64 ", ",").c_str(), nullptr, 10);
    const std::string name = between(type, "!\"", "\"");
    if (!startsWith(name, "_ZTS")) return contains(type, "\", !") ? 0 : bytes;
    const size_t start = name.find_first_not_of("0123456789", 4);
    const bool isVector =
        contains("24", name.substr(name.size() - 1)) &&
        isOneOf(name.substr(start, name.size() - 1 - start),
                {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "longlong",
                 "ulonglong", "float", "double", "__half", "__nv_bfloat16"});
    return isVector ? std::min(bytes, 16UL) : 0;
}

// The note reads !{enclosing type, accessed type, ...}. A field's struct may be packed.
unsigned long alignmentOfWholeObject(const Module& module, const Instruction& access) {
    const auto node = [&](const std::string& number) {
        return module.nodes.at(std::stoul(number));
    };
    const std::string note = node(between(access.metadata, "!tbaa !", ","));
    const std::string type = between(note, "!{!", ",");
    return type == between(note, ", !", ",") ? alignmentOfType(node(type)) : 0;
}

void raiseAlignments(std::string& text, unsigned long least) {
    for (size_t at = 0; (at = text.find("align ", at)) != std::string::npos;) {
        size_t digits = 0;
        at += 6;
        const unsigned long given = std::stoul(text.substr(at), &digits);
        text.replace(at, digits, std::to_string(std::max(given, least)));
    }
}

}  // namespace

void trustCasts(Module& module) {
    for (Function& function : module.functions) {
        const Definitions definitions(function);
        for (Instruction& each : function.body) {
            if (!contains(each.metadata, "!tbaa")) continue;
            // clang 19 does not say that an element of a packed struct's array is a field.
            const Instruction* place = each.isAccess() ? definitions.find(each.address()) : nullptr;
            const bool isElement = place != nullptr && place->opcode == "getelementptr" &&
                                   contains(place->operands[0], " x " + each.type() + ']');
            if (!isElement && contains(each.metadata, "!tbaa !"))
                raiseAlignments(each.operands.back(), alignmentOfWholeObject(module, each));

            // The optimiser must not act on the notes, since programs break the rules of aliasing.
            std::string others;
            for (const std::string& item : split(each.metadata, ','))
                if (!startsWith(item, "!tbaa")) others += ", " + item;
            each.metadata = others;
        }
    }
}

}  // namespace primer::emulator::ir
