// Compiles each input, then links them or makes a library.
#pragma once

#include "app/output.hpp"
#include "driver/arguments.hpp"

namespace primer::emulator {

// Returns the exit code. Throws ArgumentError and BuildError.
int build(const Arguments& arguments);

// Tells what an earlier build made, and may be replaced, from someone's own file.
app::FileKind kindOf(Product product);

}  // namespace primer::emulator
