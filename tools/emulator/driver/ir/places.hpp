// Where in the source each instruction came from.
#pragma once

#include "driver/ir/module.hpp"
#include "model/names.hpp"

namespace primer::emulator::ir {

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

    // Whether the program's author wrote it, and not a library's or the compiler.
    bool isOwn(const Function& function) const;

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

}  // namespace primer::emulator::ir
