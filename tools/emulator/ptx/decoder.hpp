// Turns a function's statements into instructions whose operands are all registers.
#pragma once

#include "ptx/module.hpp"
#include "ptx/program.hpp"

namespace primer::emulator::ptx {

inline size_t roundUp(size_t bytes, size_t alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
}

// What decoding needs from outside the function.
class Linker {
public:
    virtual ~Linker() = default;

    virtual Action actionOf(const Form& form, const Opcode& opcode) = 0;

    // A wide constant.
    virtual Operand addressOf(const Module& from, const std::string& symbol) = 0;

    // The function calls through a pointer.
    virtual void needEveryFunctionWithAnAddress() = 0;

    Program& program = *new Program;  // it lasts as long as its kernel, which is for ever
};

// The module must have been validated.
Function decode(const Module& module, const Definition& definition, Linker& linker);

}  // namespace primer::emulator::ptx
