// The PTX of all the program's source files, and the memory of their variables.
#pragma once

#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "model/images.hpp"
#include "model/names.hpp"
#include "ptx/module.hpp"

namespace primer::emulator {

// It is parsed when it is first needed.
class EmbeddedModule {
public:
    EmbeddedModule(const char* text, const Image& in) : image(in), text_(text) {}

    const ptx::Module& parsed();
    bool isParsed() const { return module_.has_value(); }
    bool is(const ptx::Module& module) const { return module_ && &*module_ == &module; }

    // For timing/plain_run.cpp. It is empty in a plain build.
    const char* recipeForPlainPtx() const { return text_ + std::strlen(text_) + 1; }

    const Image& image;

private:
    const char* text_;
    std::optional<ptx::Module> module_;
};

// A variable or a function. Neither is set if no module defines it.
struct Symbol {
    const ptx::Module* module = nullptr;
    const ptx::Declaration* variable = nullptr;
    const ptx::Definition* function = nullptr;
};

EmbeddedModule& addModule(const char* text);

// Other PTX for the same source file. It uses the same variables.
EmbeddedModule& addVersionOf(EmbeddedModule& original, const char* text);

// `onHost` is the object that host code names. For a __managed__ variable it is the only one.
void addVariable(EmbeddedModule& module, const std::string& name, void* onHost, bool isManaged);

// Gives memory to the variables that were added. The rest get it when a kernel needs them.
void placeVariablesOf(EmbeddedModule& module);

// As with nvcc, device code cannot reach from one shared library into another.
Symbol findSymbol(const ptx::Module& from, const std::string& name);

// What device code gets for a function, or a variable in global or constant memory.
uint64_t addressOfSymbol(const Symbol& symbol);

// Those that a call through a pointer may reach.
std::vector<Symbol> functionsWithAddresses();

}  // namespace primer::emulator
