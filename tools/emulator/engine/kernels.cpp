#include "engine/kernels.hpp"

#include <algorithm>

#include "engine/actions.hpp"
#include "engine/addresses.hpp"
#include "model/fault.hpp"
#include "model/observer.hpp"
#include "ptx/decoder.hpp"

namespace primer::emulator {
namespace {

class KernelLinker final : ptx::Linker {
public:
    Kernel link(const Symbol& kernel) {
        wanted_.push_back(kernel);
        while (!wanted_.empty()) {
            const Symbol next = wanted_.back();
            wanted_.pop_back();
            if (next.function->isKernel && next.function != kernel.function) continue;
            const auto [entry, isNew] = program.functions.try_emplace(addressOfSymbol(next));
            if (isNew) entry->second = ptx::decode(*next.module, *next.function, *this);
        }
        program.llc = kernel.module->llc;
        program.kernel = &program.functions[addressOfSymbol(kernel)];

        std::vector<Kernel::Parameter> parameters;
        parameters.reserve(program.kernel->parameters.size());
        for (const ptx::Slot& slot : program.kernel->parameters)
            parameters.push_back({slot.offset, slot.bytes});
        const std::array<unsigned, 3>& cluster = kernel.function->cluster;
        return {shortName(kernel.function->name),
                demangled(kernel.function->name),
                parameters,
                kernel.function->maxThreads,
                kernel.module->architecture,
                layOutSharedMemory(),
                &program,
                {cluster[0], cluster[1], cluster[2]}};
    }

private:
    struct SharedUse {
        const ptx::Declaration* variable;
        PerLane<uint64_t>* address;
    };

    ptx::Action actionOf(const ptx::Form& form, const ptx::Opcode& opcode) override {
        // A program may shift a whole address into a matrix descriptor, which a tag would spoil.
        if (opcode.name == "wgmma") hasTags_ = false;
        return actionFor(form, opcode);
    }

    ptx::Operand addressOf(const ptx::Module& from, const std::string& name) override {
        const Symbol symbol = findSymbol(from, name);
        if (symbol.module == nullptr)
            stop("error: device code uses " + demangled(name) +
                 ", which no file of the program defines\n");
        if (symbol.function != nullptr) wanted_.push_back(symbol);
        if (symbol.function != nullptr || symbol.variable->space != ptx::Declaration::Space::Shared)
            return program.constant(addressOfSymbol(symbol), true);
        auto use = std::find_if(shared_.begin(), shared_.end(), [&](const SharedUse& each) {
            return each.variable == symbol.variable;
        });
        if (use == shared_.end())
            use = shared_.insert(use, {symbol.variable, &program.constants.emplace_back().values});
        return {reinterpret_cast<uintptr_t>(use->address), true};
    }

    void needEveryFunctionWithAnAddress() override {
        if (std::exchange(hasIndirectCalls_, true)) return;
        for (const Symbol& function : functionsWithAddresses()) wanted_.push_back(function);
    }

    // Returns the static size as a GPU counts it. Here each variable starts on 16 bytes at least,
    // since a program may count on nvcc's layout for the alignment of a float4.
    size_t layOutSharedMemory() {
        const auto isStatic = [](const SharedUse& use) { return !use.variable->isExtern; };
        const auto firstDynamic = std::stable_partition(shared_.begin(), shared_.end(), isStatic);
        const auto addressOfLast = [&] {
            const size_t number = program.shared.size();
            return SharedTags::join(hasTags_ && number <= kMostSharedTags ? number : 0,
                                    program.shared.back().offset);
        };
        size_t end = kFirstSharedOffset;
        size_t staticBytes = 0;
        for (auto use = shared_.begin(); use != firstDynamic; ++use) {
            const ptx::Declaration& variable = *use->variable;
            end = ptx::roundUp(end, std::max<size_t>(variable.alignment, 16));
            program.shared.push_back({shortName(variable.name), end, variable.bytes});
            use->address->fill(addressOfLast());
            end += variable.bytes;
            staticBytes = ptx::roundUp(staticBytes, variable.alignment) + variable.bytes;
        }
        end = ptx::roundUp(end, 16);
        for (auto use = firstDynamic; use != shared_.end(); ++use)
            end = ptx::roundUp(end, use->variable->alignment);
        program.shared.push_back({"extern __shared__", end, 0});
        for (auto use = firstDynamic; use != shared_.end(); ++use)
            use->address->fill(addressOfLast());
        return staticBytes;
    }

    std::vector<Symbol> wanted_;
    std::vector<SharedUse> shared_;
    bool hasIndirectCalls_ = false;
    bool hasTags_ = isObserved();
};

struct RegisteredKernel {
    EmbeddedModule* module;
    const char* name;
    Kernel* decoded = nullptr;  // never freed, because a profile outlives an unloaded library
};

std::map<const void*, RegisteredKernel>& kernelsByStub() {
    static auto& kernels = *new std::map<const void*, RegisteredKernel>;
    return kernels;
}

}  // namespace

void addKernel(EmbeddedModule& module, const char* name, const void* stub) {
    const RegisteredKernel kernel{&module, name};
    RegisteredKernel& entry = kernelsByStub().try_emplace(stub, kernel).first->second;
    if (!entry.module->image.isLoaded) entry = kernel;
}

const Kernel* findKernel(const void* stub) {
    const auto found = kernelsByStub().find(stub);
    if (found == kernelsByStub().end() || !found->second.module->image.isLoaded) return nullptr;
    RegisteredKernel& kernel = found->second;
    if (kernel.decoded != nullptr) return kernel.decoded;
    // A template may have been instantiated on the host's side alone.
    const Symbol symbol = findSymbol(kernel.module->parsed(), kernel.name);
    if (symbol.function == nullptr) return nullptr;
    const ObservedOnlyIf observed(kernel.module->image.isWatched());
    kernel.decoded = new Kernel(KernelLinker().link(symbol));
    kernel.decoded->image = &kernel.module->image;
    kernel.decoded->module = kernel.module;
    return kernel.decoded;
}

}  // namespace primer::emulator
