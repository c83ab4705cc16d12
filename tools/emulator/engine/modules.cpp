#include "engine/modules.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <memory>

#include "model/fault.hpp"
#include "model/memory.hpp"
#include "model/variables.hpp"
#include "ptx/parser.hpp"

namespace primer::emulator {
namespace {

std::deque<EmbeddedModule>& embeddedModules() {
    static auto& modules = *new std::deque<EmbeddedModule>;
    return modules;
}

struct Placement {
    void* onHost = nullptr;
    bool isManaged = false;
    char* address = nullptr;
};

std::map<const ptx::Declaration*, Placement>& placements() {
    static auto& all = *new std::map<const ptx::Declaration*, Placement>;
    return all;
}

Symbol definitionIn(const ptx::Module& module, const std::string& name) {
    if (const auto found = module.functions.find(name); found != module.functions.end())
        return {&module, nullptr, &found->second};
    const auto found = module.variables.find(name);
    if (found == module.variables.end()) return {};
    const ptx::Declaration& variable = found->second;
    const bool isDynamic = variable.space == ptx::Declaration::Space::Shared;
    return variable.isExtern && !isDynamic ? Symbol{} : Symbol{&module, &variable};
}

// Strings, virtual tables and the like. There can be thousands, so they share their regions.
bool isMadeByCompiler(const std::string& name) {
    const auto prefixes = {"_$_",      "__const", "__unnamed", "__PRETTY_FUNCTION__",
                           "__func__", "_ZT",     "switch_$_", "constinit"};
    return std::any_of(prefixes.begin(), prefixes.end(),
                       [&](const char* prefix) { return name.rfind(prefix, 0) == 0; });
}

char* placeConstant(size_t bytes) {
    static char* next = nullptr;
    static size_t left = 0;
    bytes = (bytes / 16 + 1) * 16;
    if (bytes > left) {
        left = std::max<size_t>(bytes, 32 << 10);
        const Region* region = memory().allocate(
            {left, Space::Constant, Region::Origin::Variable, 0, nullptr, "constants"});
        if (region == nullptr)
            stop("the emulated device has no room for this program's variables\n");
        next = region->pointer;
    }
    left -= bytes;
    return std::exchange(next, next + bytes);
}

// A variable gets its address before its value, which may hold that address.
char* place(const Symbol& symbol) {
    const ptx::Declaration& variable = *symbol.variable;
    auto& [onHost, isManaged, address] = placements()[&variable];
    if (address != nullptr) return address;
    Region* region = onHost != nullptr ? variableNamedBy(onHost) : nullptr;
    if (region != nullptr) return address = region->pointer;  // an inline variable, met again

    if (onHost != nullptr || !isMadeByCompiler(variable.name)) {
        const bool isConstant = variable.space == ptx::Declaration::Space::Constant;
        const Space space = isManaged    ? Space::Managed
                            : isConstant ? Space::Constant
                                         : Space::Device;
        region = &placeVariable(shortName(variable.name), space, onHost, variable.bytes);
    }
    address = region != nullptr ? region->pointer : placeConstant(variable.bytes);
    std::string value = variable.firstValue;
    for (const ptx::Declaration::Reference& reference : variable.references) {
        const Symbol target = findSymbol(*symbol.module, reference.symbol);
        if (target.module == nullptr && reference.symbol != "__cxa_pure_virtual") {
            stop("error: the emulator cannot start " + demangled(variable.name) +
                 " with the address of " + demangled(reference.symbol) +
                 ", which is in a later file or in none\n");
        }
        const uint64_t pointer =
            target.module == nullptr ? 0 : addressOfSymbol(target) + reference.offset;
        std::memcpy(&value[reference.at], &pointer, sizeof(pointer));
    }
    if (region != nullptr) {
        setFirstValue(*region, value);
    } else {
        value.copy(contentsAt(address), value.size());
    }
    return address;
}

}  // namespace

const ptx::Module& EmbeddedModule::parsed() {
    if (!module_) module_ = ptx::parse(text_);
    return *module_;
}

EmbeddedModule& addModule(const char* text) {
    return embeddedModules().emplace_back(text, addImage(text));
}

EmbeddedModule& addVersionOf(EmbeddedModule& original, const char* text) {
    EmbeddedModule& version = embeddedModules().emplace_back(text, original.image);
    for (const auto& [name, variable] : version.parsed().variables)
        placements()[&variable] = placements()[definitionIn(original.parsed(), name).variable];
    return version;
}

void addVariable(EmbeddedModule& module, const std::string& name, void* onHost, bool isManaged) {
    Symbol symbol = definitionIn(module.parsed(), name.substr(0, name.find("__static__")));
    if (symbol.variable != nullptr) symbol = findSymbol(module.parsed(), symbol.variable->name);
    if (symbol.variable != nullptr) placements()[symbol.variable] = {onHost, isManaged};
}

void placeVariablesOf(EmbeddedModule& module) {
    if (!module.isParsed()) return;
    for (const auto& [name, variable] : module.parsed().variables) {
        const Symbol symbol = variable.isCommon ? findSymbol(module.parsed(), name)
                                                : Symbol{&module.parsed(), &variable};
        if (placements().count(symbol.variable) > 0) place(symbol);
    }
}

Symbol findSymbol(const ptx::Module& from, const std::string& name) {
    const Symbol own = definitionIn(from, name);
    if (own.function != nullptr || (own.variable != nullptr && !own.variable->isCommon)) return own;
    const auto home = std::find_if(embeddedModules().begin(), embeddedModules().end(),
                                   [&](const EmbeddedModule& each) { return each.is(from); });
    for (EmbeddedModule& module : embeddedModules()) {
        if (&module.image != &home->image) continue;
        const Symbol other = definitionIn(module.parsed(), name);
        if (other.module != nullptr &&
            (other.variable != nullptr ? other.variable->isVisible : other.function->isVisible))
            return other;
    }
    return {};
}

uint64_t addressOfSymbol(const Symbol& symbol) {
    if (symbol.function != nullptr) return reinterpret_cast<uint64_t>(symbol.function);
    return reinterpret_cast<uint64_t>(place(symbol));
}

std::vector<Symbol> functionsWithAddresses() {
    std::vector<Symbol> functions;
    for (EmbeddedModule& embedded : embeddedModules()) {
        if (!embedded.image.isLoaded) continue;
        const ptx::Module& module = embedded.parsed();
        const auto consider = [&](const std::string& name) {
            if (const Symbol symbol = findSymbol(module, name); symbol.function != nullptr)
                functions.push_back(symbol);
        };
        for (const auto& [name, variable] : module.variables) {
            for (const ptx::Declaration::Reference& reference : variable.references)
                consider(reference.symbol);
        }
        for (const auto& [name, function] : module.functions) {
            for (const ptx::Statement& statement : function.statements) {
                if (statement.opcode->name == "mov" &&
                    statement.arguments.back().kind == ptx::Argument::Kind::Symbol)
                    consider(statement.arguments.back().name);
            }
        }
    }
    return functions;
}

}  // namespace primer::emulator
