// The refusals that need the finished PTX.
#include <algorithm>

#include "driver/cuda_file.hpp"
#include "driver/ir/places.hpp"
#include "ptx/parser.hpp"
#include "ptx/validation.hpp"

namespace primer::emulator {
namespace {

using Space = ptx::Declaration::Space;

constexpr const char* kUndefined =
    "device code uses `{0}`, which this file does not define\n"
    "  Usual fix: if another file defines it, compile both with -rdc=true or -dc. If this file "
    "does, write __device__ on each of its declarations.";
constexpr const char* kTooMuchShared =
    "the kernel `{0}` has {1} bytes of static shared memory, and the limit is 48 KiB\n"
    "  Usual fix: use smaller tiles, or dynamic shared memory with cudaFuncSetAttribute.";
constexpr const char* kTooMuchConstant =
    "this file has {0} bytes of __constant__ memory, and the limit is 64 KiB\n"
    "  Usual fix: declare the largest array __device__.";

class PtxChecks {
public:
    // Throws a BuildError.
    PtxChecks(const std::string& text, bool relocatable) {
        try {
            module_ = ptx::parse(text);
        } catch (const ptx::Error& error) {
            // The locations alone, so that the mistake has its line.
            module_ = ptx::parse(text.substr(std::min(text.find("\n.location "), text.size())));
            refuse(error.location, error.what());
        }
        for (const ptx::Error& error : ptx::invalidStatements(module_))
            refuse(error.location, error.what());
        refuseTooMuchMemory();
        for (const auto& [name, location] : ptx::undefinedSymbols(module_)) {
            if (!relocatable) refuse(location, fill(kUndefined, demangled(name)));
        }
        if (!messages_.empty()) throw BuildError(app::join(messages_, ""));
    }

    // The linker names the section that holds an undefined symbol, so that name is the line.
    std::string symbolsForLinker() const {
        std::set<std::string> defined;  // a constructor has two symbols, but one name
        for (const auto& [name, function] : module_.functions) {
            if (function.isVisible) defined.insert(demangled(name));
        }
        for (const auto& [name, variable] : module_.variables) {
            if (variable.isVisible && !variable.isExtern) defined.insert(demangled(name));
        }
        std::string assembly = ".pushsection .rodata\n";
        for (const std::string& name : defined)
            assembly += fill(".weak \"{0}\"\n\"{0}\": .byte 0\n", "__device__ " + name);
        for (const auto& [name, location] : ptx::undefinedSymbols(module_)) {
            assembly += fill(".section \"{0}\", \"aw\"\n.quad \"__device__ {1}\"\n",
                             placeOf(location), demangled(name));
        }
        return assembly + ".popsection\n";
    }

private:
    void refuseTooMuchMemory() {
        size_t constant = 0;
        for (const auto& [name, variable] : module_.variables)
            constant += variable.space == Space::Constant ? variable.bytes : 0;
        for (const auto& [name, function] : module_.functions) {
            if (!function.isKernel) continue;
            std::set<std::string> seen;
            const size_t shared = sharedBytesOf(function, seen);
            const unsigned start = function.statements.front().location;
            if (shared > 48 << 10) refuse(start, fill(kTooMuchShared, demangled(name), shared));
            if (constant > 64 << 10 && messages_.empty())
                refuse(start, fill(kTooMuchConstant, constant));
        }
    }

    // With that of the functions that it calls. A symbol that has been `seen` is not counted again.
    size_t sharedBytesOf(const ptx::Definition& function, std::set<std::string>& seen) const {
        size_t bytes = 0;
        for (const ptx::Statement& statement : function.statements) {
            for (const ptx::Argument& argument : statement.arguments) {
                const ptx::Declaration* variable = variableOf(argument, function);
                if (variable != nullptr && variable->space == Space::Shared) {
                    if (!variable->isExtern && seen.insert(variable->name).second)
                        bytes += variable->bytes;
                } else if (module_.functions.count(argument.name) > 0 &&
                           seen.insert(argument.name).second) {
                    bytes += sharedBytesOf(module_.functions.at(argument.name), seen);
                }
            }
        }
        return bytes;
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
        auto found = module_.locations.find(location);
        if (found == module_.locations.end()) return "cpu-nvcc";
        while (!isProgramsOwn(found->second.file) && found->second.inlinedAt != 0)
            found = module_.locations.find(found->second.inlinedAt);
        return ir::Place{found->second.file, static_cast<unsigned>(found->second.line)}.text();
    }

    // An unrolled loop repeats its mistakes.
    void refuse(unsigned location, const std::string& what) {
        const std::string text = placeOf(location) + ": error: " + what + '\n';
        if (std::find(messages_.begin(), messages_.end(), text) == messages_.end())
            messages_.push_back(text);
    }

    ptx::Module module_;
    Words messages_;
};

}  // namespace

std::string checkPtx(const std::string& text, bool relocatable) {
    const PtxChecks checks(text, relocatable);
    return relocatable ? checks.symbolsForLinker() : "";
}

}  // namespace primer::emulator
