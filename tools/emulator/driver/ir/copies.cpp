#include <algorithm>

#include "driver/ir/passes.hpp"

namespace primer::emulator::ir {
namespace {

constexpr unsigned long kWidestAccess = 16;
constexpr unsigned long kMostAccesses = 64;  // a longer copy stays a loop

unsigned long alignmentOf(const std::string& argument) {
    return contains(argument, "align ") ? std::stoul(between(argument, "align ", " ")) : 1;
}

// One end of a copy. A local variable is read and written a word at a time, so that LLVM can still
// give each of its fields a register.
struct CopyEnd {
    std::string load(Builder& out, unsigned long offset) const {
        if (!isLocal || width <= 4) return out.add("load {0}, {1}", type(), at(out, offset, width));
        std::string vector = "poison";
        for (unsigned long word = 0; word < width / 4; ++word) {
            const std::string value = out.add("load i32, {0}", at(out, offset + 4 * word, 4));
            vector =
                out.add("insertelement {0} {1}, i32 {2}, i32 {3}", type(), vector, value, word);
        }
        return vector;
    }

    void store(Builder& out, unsigned long offset, const std::string& value) const {
        if (!isLocal || width <= 4)
            return out.emit("store {0} {1}, {2}", type(), value, at(out, offset, width));
        for (unsigned long word = 0; word < width / 4; ++word) {
            const std::string part =
                out.add("extractelement {0} {1}, i32 {2}", type(), value, word);
            out.emit("store i32 {0}, {1}", part, at(out, offset + 4 * word, 4));
        }
    }

    std::string type() const {
        return width > 4 ? fill("<{0} x i32>", width / 4) : fill("i{0}", 8 * width);
    }

    std::string at(Builder& out, unsigned long offset, unsigned long alignment) const {
        const std::string address = out.add("getelementptr i8, ptr {0}, i64 {1}", base, offset);
        return fill("ptr {0}, align {1}", address, alignment);
    }

    std::string base;
    bool isLocal;
    unsigned long width;
};

bool widen(const Instruction& call, const Definitions& definitions, Builder& out) {
    if (call.callee() != "@llvm.memcpy.p0.p0.i64") return false;
    const Words arguments = call.arguments();
    const unsigned long bytes = std::strtoul(valueIn(arguments[2]).c_str(), nullptr, 10);
    unsigned long width =
        std::min({alignmentOf(arguments[0]), alignmentOf(arguments[1]), kWidestAccess});
    while (bytes % width != 0) width /= 2;
    const CopyEnd to{valueIn(arguments[0]), definitions.isLocal(valueIn(arguments[0])), width};
    const CopyEnd from{valueIn(arguments[1]), definitions.isLocal(valueIn(arguments[1])), width};
    if (bytes == 0 || width == 1 || bytes / width > kMostAccesses || (to.isLocal && from.isLocal) ||
        valueIn(arguments[3]) != "false")
        return false;

    Words values;
    for (unsigned long at = 0; at < bytes; at += width) values.push_back(from.load(out, at));
    for (unsigned long at = 0; at < bytes; at += width) to.store(out, at, values[at / width]);
    return true;
}

bool clearByWords(const Instruction& call, const Definitions& definitions, Builder& out) {
    constexpr unsigned long kLeastBytes = 128;  // llc widens a shorter one itself
    constexpr unsigned long kMostBytes = 8192;
    if (call.callee() != "@llvm.memset.p0.i64") return false;
    const Words arguments = call.arguments();
    const unsigned long bytes = std::strtoul(valueIn(arguments[2]).c_str(), nullptr, 10);
    const CopyEnd to{valueIn(arguments[0]), true, 4};
    if (bytes < kLeastBytes || bytes > kMostBytes || (bytes | alignmentOf(arguments[0])) % 4 != 0 ||
        valueIn(arguments[1]) != "0" || valueIn(arguments[3]) != "false" ||
        !definitions.isLocal(to.base))
        return false;
    for (unsigned long at = 0; at < bytes; at += to.width) to.store(out, at, "0");
    return true;
}

}  // namespace

void widenClearing(Module& module) {
    for (Function& function : module.functions) {
        const Definitions definitions(function);
        rewrite(function,
                [&](auto& each, auto& out) { return clearByWords(each, definitions, out); });
    }
}

void widenCopies(Module& module) {
    for (Function& function : module.functions) {
        const Definitions definitions(function);
        rewrite(function, [&](auto& each, auto& out) { return widen(each, definitions, out); });
    }
}

}  // namespace primer::emulator::ir
