// A thread that returns early has left for good, and a barrier does not wait for it. One that goes
// round a barrier and reaches the closing brace has skipped it. In IR, the two look alike.
#include <algorithm>
#include <cctype>

#include "driver/ir/passes.hpp"
#include "driver/ir/places.hpp"

namespace primer::emulator::ir {
namespace {

// A macro may hide a `return`, so a name in capitals counts as one.
bool mayBeReturn(const Instruction& jump, Places& places) {
    const Place place = places.of(jump.location);
    const std::string line = places.lineAt(place);
    if (place.column == 0 || place.column > line.size()) return false;
    const std::string rest = line.substr(place.column - 1);
    const std::string word = rest.substr(0, rest.find_first_of(" \t(;"));
    const auto isCapital = [](unsigned char letter) {
        return std::isupper(letter) != 0 || std::isdigit(letter) != 0 || letter == '_';
    };
    return word == "return" ||
           (word.size() > 1 && std::all_of(word.begin(), word.end(), isCapital));
}

void markEnd(Function& kernel, Places& places) {
    Instructions& body = kernel.body;
    const auto end = std::find_if(body.begin(), body.end(),
                                  [](const Instruction& each) { return each.opcode == "ret"; });
    if (end == body.end() || mayBeReturn(*end, places)) return;
    // Only a block with nothing else in it can be the target of a `return`.
    if (const Instruction& before = *(end - 1); before.opcode == "label") {
        for (Instruction& jump : body) {
            if (jump.opcode == "br" && jump.operands == Words{"label " + before.result} &&
                mayBeReturn(jump, places))
                jump = Instruction("ret void", jump.location);
        }
    }
    body.insert(end, Instruction("call void @__primer_reached_end()", end->location));
}

}  // namespace

void markEndsOfKernels(Module& module) {
    module.declare("declare void @__primer_reached_end() convergent nounwind");
    Places places(module);
    for (Function& function : module.functions) {
        if (function.isKernel) markEnd(function, places);
    }
}

}  // namespace primer::emulator::ir
