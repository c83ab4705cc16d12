// Turns a function's statements into instructions whose operands are all registers.
#pragma once

#include "ptx/module.hpp"
#include "ptx/program.hpp"

namespace primer::emulator::ptx {

// What decoding needs from outside the function.
class Linker {
public:
    virtual ~Linker() = default;

    virtual Action actionOf(const Form& form, const Opcode& opcode) = 0;
    virtual Operand constant(uint64_t value, bool isWide) = 0;
    virtual Operand newConstant() = 0;
    virtual void addToPrologue(const Instruction& instruction) = 0;

    // A wide constant.
    virtual Operand addressOf(const Module& from, const std::string& symbol) = 0;
    virtual bool isDefined(const Module& from, const std::string& function) = 0;

    // The function calls through a pointer.
    virtual void needEveryFunctionWithAnAddress() = 0;
};

// Where each parameter of a kernel lies among its arguments.
std::vector<Slot> argumentLayout(const Definition& kernel);

// The module must have been validated.
Function decode(const Module& module, const Definition& definition, Linker& linker);

}  // namespace primer::emulator::ptx
