#include "driver/ptx_checks.hpp"

#include <algorithm>
#include <utility>

#include "driver/ir/places.hpp"
#include "ptx/parser.hpp"
#include "ptx/validation.hpp"

namespace primer::emulator {
namespace {

using Space = ptx::Declaration::Space;

constexpr size_t kMostStaticShared = size_t{48} << 10;
constexpr size_t kMostConstant = size_t{64} << 10;

class PtxChecks {
public:
    explicit PtxChecks(const std::string& text) {
        // These are read first, so that a mistake in the rest has its line.
        locations_ =
            ptx::parse(text.substr(std::min(text.find("\n.location "), text.size()))).locations;
        try {
            module_ = ptx::parse(text);
        } catch (const ptx::Error& error) {
            throw SourceError(message(error.location, error.what()));
        }
    }

    void refuseInvalidStatements() {
        for (const ptx::Error& error : ptx::invalidStatements(module_))
            refuse(error.location, error.what());
    }

    void refuseTooMuchMemory() {
        size_t constant = 0;
        for (const auto& [name, variable] : module_.variables)
            constant += variable.space == Space::Constant ? variable.bytes : 0;
        for (const auto& [name, function] : module_.functions) {
            if (!function.isKernel) continue;
            const Reach reach = reachOf(function);
            if (reach.sharedBytes > kMostStaticShared) {
                refuse(reach.firstUse.at(Space::Shared),
                       app::format("the kernel `%s` has %zu bytes of static shared memory, and the "
                                   "limit is 48 KiB\n  Usual fix: use smaller tiles, or dynamic "
                                   "shared memory with cudaFuncSetAttribute.",
                                   demangled(name).c_str(), reach.sharedBytes));
            }
            if (constant > kMostConstant && reach.firstUse.count(Space::Constant) > 0) {
                refuse(reach.firstUse.at(Space::Constant),
                       app::format("this file has %zu bytes of __constant__ memory, and the limit "
                                   "is 64 KiB\n  Usual fix: declare the largest array __device__.",
                                   std::exchange(constant, 0)));
            }
        }
    }

    void refuseUndefinedSymbols() {
        for (const auto& [name, location] : ptx::undefinedSymbols(module_)) {
            refuse(
                location,
                "device code uses `" + demangled(name) + "`, which this file does not define\n" +
                    "  Usual fix: if another file defines it, compile both with -rdc=true or -dc. "
                    "If this file does, write __device__ on each of its declarations.");
        }
    }

    // The linker names the section that holds an undefined symbol, so that name is the line.
    std::string symbolsForLinker() const {
        const auto symbol = [](const std::string& name) {
            return "\"__device__ " + demangled(name) + '"';
        };
        std::string assembly = ".pushsection .rodata\n";
        const auto define = [&](const std::string& name) {
            assembly += ".weak " + symbol(name) + '\n' + symbol(name) + ": .byte 0\n";
        };
        for (const auto& [name, function] : module_.functions) {
            if (function.isVisible) define(name);
        }
        for (const auto& [name, variable] : module_.variables) {
            if (variable.isVisible && !variable.isExtern) define(name);
        }
        for (const auto& [name, location] : ptx::undefinedSymbols(module_))
            assembly +=
                ".section \"" + placeOf(location) + "\", \"aw\"\n.quad " + symbol(name) + '\n';
        return assembly + ".popsection\n";
    }

    void throwIfRefused() const {
        if (!messages_.empty()) throw SourceError(app::join(messages_, ""));
    }

private:
    // What a kernel uses, by itself or in the functions that it calls.
    struct Reach {
        std::set<std::string> symbols;
        std::map<Space, unsigned> firstUse;
        size_t sharedBytes = 0;
    };

    Reach reachOf(const ptx::Definition& kernel) const {
        Reach reach;
        for (std::vector<const ptx::Definition*> pending{&kernel}; !pending.empty();) {
            const ptx::Definition& function = *pending.back();
            pending.pop_back();
            for (const ptx::Statement& statement : function.statements) {
                for (const ptx::Argument& argument : statement.arguments) {
                    const ptx::Declaration* variable = variableOf(argument, function);
                    const std::string& name = variable != nullptr ? variable->name : argument.name;
                    if (!reach.symbols.insert(name).second) continue;
                    if (const auto callee = module_.functions.find(name);
                        callee != module_.functions.end())
                        pending.push_back(&callee->second);
                    if (variable == nullptr) continue;
                    reach.firstUse.emplace(variable->space, statement.location);
                    if (variable->space == Space::Shared && !variable->isExtern)
                        reach.sharedBytes += variable->bytes;
                }
            }
        }
        return reach;
    }

    const ptx::Declaration* variableOf(const ptx::Argument& argument,
                                       const ptx::Definition& function) const {
        if (argument.kind == ptx::Argument::Kind::Declared)
            return &function.declarations[argument.number];
        const auto found = module_.variables.find(argument.name);
        return found == module_.variables.end() ? nullptr : &found->second;
    }

    // In a library, it is the program's own line that led there.
    std::string placeOf(unsigned location) const {
        auto found = locations_.find(location);
        if (found == locations_.end()) return "cpu-nvcc";
        while (isLibraryFile(found->second.file) && found->second.inlinedAt != 0)
            found = locations_.find(found->second.inlinedAt);
        return ir::Place{found->second.file, static_cast<unsigned>(found->second.line)}.text();
    }

    std::string message(unsigned location, const std::string& what) const {
        return placeOf(location) + ": error: " + what + '\n';
    }

    // An unrolled loop repeats its mistakes.
    void refuse(unsigned location, const std::string& what) {
        const std::string text = message(location, what);
        if (std::find(messages_.begin(), messages_.end(), text) == messages_.end())
            messages_.push_back(text);
    }

    std::map<unsigned, ptx::Location> locations_;
    ptx::Module module_;
    Words messages_;
};

}  // namespace

std::string checkPtx(const std::string& text, bool relocatable) {
    PtxChecks checks(text);
    checks.refuseInvalidStatements();
    checks.refuseTooMuchMemory();
    if (!relocatable) checks.refuseUndefinedSymbols();
    checks.throwIfRefused();
    return relocatable ? checks.symbolsForLinker() : "";
}

}  // namespace primer::emulator
