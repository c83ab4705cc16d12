#include <algorithm>

#include "driver/ir/passes.hpp"

namespace primer::emulator::ir {
namespace {

constexpr unsigned long kWidestAccess = 16;
constexpr unsigned long kMostAccesses = 64;  // a longer copy stays a loop

unsigned long alignmentOf(const std::string& argument) {
    return contains(argument, "align ") ? std::stoul(between(argument, "align ", " ")) : 1;
}

// Writes the accesses of one copy. A local variable is read and written a word at a time, so that
// LLVM can still give each of its fields a register.
class Copier {
public:
    Copier(Function& function, Instructions& list, unsigned location, unsigned long width)
        : function_(function), list_(list), location_(location), width_(width) {}

    std::string load(const std::string& base, unsigned long offset, bool isLocal) {
        if (!isLocal || width_ <= 4) return add("load " + type() + at(base, offset, width_));
        std::string vector = "poison";
        for (unsigned long word = 0; word < width_ / 4; ++word) {
            const std::string value = add("load i32" + at(base, offset + 4 * word, 4));
            vector = add(app::format("insertelement %s %s, i32 %s, i32 %lu", type().c_str(),
                                     vector.c_str(), value.c_str(), word));
        }
        return vector;
    }

    void store(const std::string& value, const std::string& base, unsigned long offset,
               bool isLocal) {
        const std::string whole = type() + ' ' + value;
        if (!isLocal || width_ <= 4) {
            list_.emplace_back("store " + whole + at(base, offset, width_), location_);
            return;
        }
        for (unsigned long word = 0; word < width_ / 4; ++word) {
            const std::string part =
                add("extractelement " + whole + ", i32 " + std::to_string(word));
            list_.emplace_back("store i32 " + part + at(base, offset + 4 * word, 4), location_);
        }
    }

private:
    std::string add(const std::string& expression) {
        return function_.append(list_, expression, location_);
    }

    std::string type() const {
        return width_ > 4 ? app::format("<%lu x i32>", width_ / 4)
                          : app::format("i%lu", 8 * width_);
    }

    std::string at(const std::string& base, unsigned long offset, unsigned long alignment) {
        return ", ptr " + add("getelementptr i8, ptr " + base + ", i64 " + std::to_string(offset)) +
               ", align " + std::to_string(alignment);
    }

    Function& function_;
    Instructions& list_;
    unsigned location_;
    unsigned long width_;
};

bool widen(const Instruction& call, const Definitions& definitions, Function& function,
           Instructions& list) {
    if (call.callee() != "@llvm.memcpy.p0.p0.i64") return false;
    const Words arguments = call.arguments();
    const std::string to = valueIn(arguments[0]);
    const std::string from = valueIn(arguments[1]);
    const bool toLocal = definitions.isLocal(to);
    const bool fromLocal = definitions.isLocal(from);
    const unsigned long bytes = std::strtoul(valueIn(arguments[2]).c_str(), nullptr, 10);
    if (bytes == 0 || (toLocal && fromLocal) || valueIn(arguments[3]) != "false") return false;

    unsigned long width =
        std::min({alignmentOf(arguments[0]), alignmentOf(arguments[1]), kWidestAccess});
    while (bytes % width != 0) width /= 2;
    if (width == 1 || bytes / width > kMostAccesses) return false;
    Copier copier(function, list, call.location, width);
    Words values;
    for (unsigned long offset = 0; offset < bytes; offset += width)
        values.push_back(copier.load(from, offset, fromLocal));
    for (unsigned long offset = 0; offset < bytes; offset += width)
        copier.store(values[offset / width], to, offset, toLocal);
    return true;
}

}  // namespace

void widenCopies(Module& module) {
    for (Function& function : module.functions) {
        const Definitions definitions(function);
        Instructions body;
        for (const Instruction& instruction : function.body) {
            if (!widen(instruction, definitions, function, body)) body.push_back(instruction);
        }
        function.body = std::move(body);
    }
}

}  // namespace primer::emulator::ir
