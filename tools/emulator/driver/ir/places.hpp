// Where in the source each instruction came from.
#pragma once

#include <stdexcept>

#include "driver/ir/module.hpp"

namespace primer::emulator {

// A reason to refuse a program, with its file and line in front.
struct SourceError : std::runtime_error {
    using runtime_error::runtime_error;
};

// Whether a file is a header of the emulator, CCCL, clang or the system.
bool isLibraryFile(const std::string& file);

namespace ir {

struct Place {
    std::string text() const;  // as a message shows it

    std::string file;  // absolute
    unsigned line = 0;
    unsigned column = 0;
    unsigned inlinedAt = 0;  // the node of the call
};

class Places {
public:
    explicit Places(const Module& module) : module_(module) {}

    // `node` is an instruction's location, or a function's.
    Place of(unsigned node) const;
    Place of(const Function& function) const;

    // The line of source text. Empty if the file cannot be read.
    std::string lineAt(const Place& place);
    const Words& linesIn(const std::string& file);

private:
    const Module& module_;
    std::map<std::string, Words> files_;
};

// PTX has no portable way to say where a line was inlined. So this replaces each line's number by
// its node's, and returns the directives that ptx/parser.hpp describes.
std::string numberLocations(Module& module);

}  // namespace ir
}  // namespace primer::emulator
