// The PTX of one source file, parsed.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "ptx/forms.hpp"

namespace primer::emulator::ptx {

struct Error : std::runtime_error {
    Error(const std::string& message, unsigned at) : runtime_error(message), location(at) {}

    unsigned location;  // in the module; 0 if unknown
};

// An operand as it is written. A Declared one is a register or variable of the function, and a
// Symbol is one of the module's variables or functions.
struct Argument {
    enum class Kind : uint8_t { Integer, Real, Declared, Special, Symbol, Label, Sink, List };

    Kind kind = Kind::Integer;
    uint64_t number = 0;  // an Integer's value, a Real's bits, or an index in the function's lists
    int64_t offset = 0;   // as in [name+8]
    bool isDouble = false;
    bool isAddress = false;
    bool isNegated = false;
    std::string name{};                // of a Special register or a Symbol
    std::vector<Argument> elements{};  // of {a, b}, (a, b) or a|b
};

struct Statement {
    const Opcode* opcode;
    std::vector<Argument> arguments;
    std::optional<Argument> guard;
    unsigned location;
};

struct Declaration {
    enum class Space : uint8_t { Register, Parameter, Local, Shared, Constant, Global };

    // Eight bytes of the first value that are another symbol's address.
    struct Reference {
        size_t at;
        std::string symbol;
        int64_t offset;
    };

    std::string name;
    Space space;
    Type type;
    size_t bytes = 0;
    size_t alignment = 1;
    bool isExtern = false;
    bool isVisible = false;    // to other modules
    bool isCommon = false;     // all modules that define it share the first one's
    std::string firstValue{};  // the rest is zero
    std::vector<Reference> references{};
};

struct Definition {
    std::string name;
    bool isKernel = false;
    bool isVisible = false;
    int maxThreads = 1024;
    std::array<unsigned, 3> cluster{};  // all 0 if the kernel does not say
    std::vector<Declaration> declarations;
    // Indices into those.
    std::vector<size_t> parameters;
    std::vector<size_t> results;
    std::vector<Statement> statements;
    std::vector<size_t> labels;  // the statement that follows each
};

struct Location {
    std::string file;
    int line = 0;
    unsigned inlinedAt = 0;
};

struct Module {
    std::string llc;       // the program that wrote it
    int architecture = 0;  // 80 for sm_80
    bool isSm90a = false;
    std::map<std::string, Declaration> variables;
    std::map<std::string, Definition> functions;
    std::map<unsigned, Location> locations;
    std::map<std::string, Opcode, std::less<>> opcodes;  // those that its statements point to
};

}  // namespace primer::emulator::ptx
