// What clang lets through in device code, though nvcc refuses it or it would run differently.
#include <algorithm>

#include "driver/ir/passes.hpp"
#include "driver/ir/places.hpp"

namespace primer::emulator::ir {
namespace {

class Refusals {
public:
    Refusals(const Module& module, const Annotations& annotations, bool relaxedConstexpr)
        : module_(module), annotations_(annotations), places_(module) {
        for (const std::string& line : module.globals) {
            if (line[0] == '@' && contains(line.substr(0, line.find('(') + 3), " addrspace(4)"))
                constants_.insert(namesIn(line, '@').front());
        }
        // clang adds device versions of std::min and std::max, which nvcc lacks.
        for (const Function& function : module.functions) {
            if (!relaxedConstexpr &&
                contains(places_.of(function).file, "/cuda_wrappers/algorithm"))
                hostOnly_.insert(function.name);
        }
    }

    std::string find() {
        for (const Function& function : module_.functions) {
            if (!places_.isOwn(function)) continue;
            checkLambda(function);
            const Definitions definitions(function);
            for (const Instruction& each : function.body) {
                if (hostOnly_.count(each.callee()) > 0) refuseCall(each);
                if (each.opcode == "store") checkStore(each, definitions.baseOf(each.address()));
                if (each.opcode == "getelementptr")
                    checkIndex(each, definitions.baseOf(each.result));
            }
        }
        return app::join({messages_.begin(), messages_.end()}, "");
    }

private:
    void refuse(const Place& place, const std::string& what, const std::string& fix,
                const char* nvcc = "refuses this too") {
        messages_.insert(fill("{0}: error: {1}\n  nvcc {2}.\n  Usual fix: {3}\n", place.text(),
                              what, nvcc, fix));
    }

    void refuseCall(const Instruction& call) {
        const std::string name = contains(call.callee(), "3max") ? "max" : "min";
        refuse(places_.of(call.location), "device code calls the host function `std::" + name + '`',
               "call CUDA's own " + name + ", with no std:: in front.");
    }

    void checkStore(const Instruction& store, const std::string& variable) {
        if (constants_.count(variable) == 0) return;
        refuse(places_.of(store.location),
               "device code writes to the constant `" + demangled(variable.substr(1)) + '`',
               "declare it __device__, or set it from the host with cudaMemcpyToSymbol.",
               "refuses this too, or warns and makes the kernel fail at this line");
    }

    // clang quietly gives the device a copy of a const array of the host's.
    void checkIndex(const Instruction& element, const std::string& variable) {
        if (constants_.count(variable) == 0 || !startsWith(variable, "@_ZL") ||
            annotations_.count({variable, "constant"}) > 0)
            return;
        refuse(places_.of(element.location),
               "device code uses the host array `" + demangled(variable.substr(1)) + '`',
               "declare it __constant__ or __device__. Only a single const number can be used "
               "on both sides.");
    }

    // To clang, a lambda with no attribute is for both sides. To nvcc, it is for the side of the
    // function that it is in.
    void checkLambda(const Function& function) {
        if (!startsWith(function.name, "@_ZZ") || annotations_.count({function.name, "device"}) > 0)
            return;
        const std::string name = demangled(function.name.substr(1));
        if (!contains(name, "::operator()") ||
            !(contains(name, "::{lambda") || contains(name, "::$_")))
            return;
        const auto encloses = [&](const Function& other) {
            const std::string plain = other.name.substr(1);
            const std::string inner =
                startsWith(plain, "_Z") ? plain.substr(2) : std::to_string(plain.size()) + plain;
            // A constructor has two names, which differ in one digit.
            return startsWith(function.name, "@_ZZ" + inner.substr(0, inner.find("C2")));
        };
        if (std::any_of(module_.functions.begin(), module_.functions.end(), encloses)) return;
        refuse(places_.of(function), "device code calls a lambda of host code",
               "write __device__ behind its square brackets, and give nvcc --extended-lambda.");
    }

    const Module& module_;
    const Annotations& annotations_;
    Places places_;
    std::set<std::string> constants_;
    std::set<std::string> hostOnly_;
    std::set<std::string> messages_;  // a template's instances repeat them
};

// It has 8 bytes on clang's device and 16 on the host, so the two would disagree about offsets.
std::string refusalOfLongDouble(const std::string& layouts) {
    for (size_t at = 0; (at = layouts.find("'long double", at)) != std::string::npos; ++at) {
        if (layouts.compare(layouts.rfind('\n', at) + 2, 11, "-FieldDecl ") == 0)
            return "cpu-nvcc: error: the emulator does not support a long double in a struct that "
                   "device code uses\n  Usual fix: write double. A GPU has nothing wider.\n";
    }
    return "";
}

}  // namespace

std::string refusalsOf(const Module& module, const Annotations& annotations,
                       const std::string& layouts, bool relaxedConstexpr) {
    return Refusals(module, annotations, relaxedConstexpr).find() + refusalOfLongDouble(layouts);
}

}  // namespace primer::emulator::ir
