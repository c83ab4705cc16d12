#include "driver/ir/passes.hpp"
#include "driver/ir/places.hpp"

namespace primer::emulator::ir {
namespace {

std::string refusal(const Place& place, const std::string& what, const std::string& fix) {
    return place.text() + ": error: " + what + "\n  nvcc refuses this too.\n  Usual fix: " + fix +
           '\n';
}

// clang adds device versions of std::min and std::max, which nvcc lacks.
std::set<std::string> addedByClang(const Module& module, const Places& places) {
    std::set<std::string> names;
    for (const Function& function : module.functions) {
        if (contains(places.of(function).file, "/cuda_wrappers/algorithm"))
            names.insert(function.name);
    }
    return names;
}

std::set<std::string> constantVariables(const Module& module) {
    std::set<std::string> names;
    for (const std::string& line : module.globals) {
        if (line[0] == '@' && contains(line.substr(0, line.find('(') + 3), " addrspace(4)"))
            names.insert(namesIn(line, '@').front());
    }
    return names;
}

}  // namespace

void refuseAsNvccDoes(const Module& module, bool relaxedConstexpr) {
    const Places places(module);
    const std::set<std::string> hostOnly = addedByClang(module, places);
    const std::set<std::string> constants = constantVariables(module);
    std::set<std::string> refusals;  // a template's instances repeat them
    for (const Function& function : module.functions) {
        if (isLibraryFile(places.of(function).file)) continue;
        const Definitions definitions(function);
        for (const Instruction& each : function.body) {
            if (!relaxedConstexpr && hostOnly.count(each.callee()) > 0) {
                const std::string name = between(demangled(each.callee().substr(1)), "std::", "<");
                refusals.insert(refusal(places.of(each.location),
                                        "device code calls the host function `std::" + name + '`',
                                        "call CUDA's own " + name + ", with no std:: in front."));
            }
            if (each.opcode != "store") continue;
            const std::string variable = definitions.baseOf(each.address());
            if (constants.count(variable) == 0) continue;
            refusals.insert(refusal(
                places.of(each.location),
                "device code writes to the constant `" + demangled(variable.substr(1)) + '`',
                "declare it __device__, or set it from the host with cudaMemcpyToSymbol."));
        }
    }
    if (!refusals.empty()) throw SourceError(app::join({refusals.begin(), refusals.end()}, ""));
}

}  // namespace primer::emulator::ir
