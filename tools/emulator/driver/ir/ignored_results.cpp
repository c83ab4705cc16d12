#include <algorithm>

#include "driver/ir/passes.hpp"
#include "driver/ir/places.hpp"

namespace primer::emulator::ir {
namespace {

// The functions of include/emulator/checks.h.
constexpr const char* kResultIgnored = "@_ZN6primer8emulator13resultIgnoredEv";
constexpr const char* kLibraryResultIgnored = "@_ZN6primer8emulator20libraryResultIgnoredEv";
constexpr const char* kDiscardLastError = "@_ZN6primer8emulator16discardLastErrorEv";

// The hook for each function of the API. Those are C functions, or are defined in our headers.
std::map<std::string, const char*> hooksByFunction(const Module& module, const Places& places) {
    std::map<std::string, const char*> hooks;
    const auto consider = [&](const std::string& header, bool isOurs) {
        if (!contains(header, "i32 @")) return;
        const std::string symbol = namesIn(header, '@').front();
        if (!isOurs && startsWith(symbol, "@_Z")) return;
        std::string name = demangled(symbol.substr(1));
        name.erase(0, name.rfind(' ', name.find_first_of("<(")) + 1);  // a template's result
        if (startsWith(name, "cuda") && name != "cudaPeekAtLastError")
            hooks[symbol] = kResultIgnored;
        if (startsWith(name, "cublas") || startsWith(name, "curand"))
            hooks[symbol] = kLibraryResultIgnored;
    };
    for (const std::string& line : module.globals) {
        if (startsWith(line, "declare ")) consider(line, false);
    }
    for (const Function& function : module.functions) {
        if (!places.isOwn(function)) consider(function.header, true);
    }
    return hooks;
}

// A cast to void says that the result is ignored on purpose. The call's own macro may hold it.
bool isCastToVoid(const Place& place, Places& places) {
    const auto casts = [](const std::string& text) {
        return contains(text, "(void)") || contains(text, "<void>") || contains(text, "void(");
    };
    const std::string line = places.lineAt(place);
    const size_t column = std::min<size_t>(place.column - 1, line.size());
    const std::string before = line.substr(0, column);
    if (casts(before.substr(before.find_last_of(";{") + 1))) return true;
    const std::string macro =
        "define " + line.substr(column, line.find('(', column) - column) + '(';
    const Words& lines = places.linesIn(place.file);
    return std::any_of(lines.begin(), lines.end(), [&](const std::string& each) {
        return contains(each, macro) && casts(each);
    });
}

void noteIn(Function& function, const std::map<std::string, const char*>& hooks, Places& places) {
    std::set<std::string> used;
    for (const Instruction& user : function.body) {
        for (std::string& value : user.uses()) used.insert(std::move(value));
    }
    std::map<std::string, Instruction> atLabel;  // an invoke ends its block
    rewrite(function, [&](const Instruction& each, Builder& out) {
        Instruction& kept = out.body.emplace_back(each);
        if (atLabel.count(each.result) > 0) out.body.push_back(atLabel.at(each.result));
        const auto hook = hooks.find(each.callee());
        if (hook == hooks.end() || used.count(each.result) > 0 ||
            isCastToVoid(places.of(each.location), places))
            return true;
        const Instruction note(fill("call void {0}()", hook->second), each.location);
        if (hook->first == "@cudaGetLastError") {
            kept.result.clear();
            replaceFirst(kept.operands[0], "i32 " + hook->first,
                         fill("void {0}", kDiscardLastError));
        } else if (each.opcode == "invoke") {
            atLabel.emplace(between(each.operands[0], " to label ", " "), note);
        } else {
            out.body.push_back(note);
        }
        return true;
    });
}

}  // namespace

void noteIgnoredResults(Module& module) {
    Places places(module);
    const std::map<std::string, const char*> hooks = hooksByFunction(module, places);
    for (Function& function : module.functions) {
        if (places.isOwn(function)) noteIn(function, hooks, places);
    }
    for (const std::string hook : {kResultIgnored, kLibraryResultIgnored, kDiscardLastError})
        module.declare("declare void " + hook + "()");
}

}  // namespace primer::emulator::ir
