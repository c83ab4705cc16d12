// Tells what an earlier build made, and may be replaced, from someone's own file.
#pragma once

#include "app/output.hpp"
#include "driver/arguments.hpp"

namespace primer::emulator {

app::FileKind kindOf(Product product);

}  // namespace primer::emulator
