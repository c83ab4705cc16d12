// The program's source, as much of it as a page has room for.
#pragma once

#include <vector>

#include "report/json_file.hpp"
#include "report/source_lines.hpp"

namespace primer::emulator {

// For each file that holds one of `places`: its name, and [number, text] for each of its lines. If
// the files are too long for that, only the lines around the places are kept.
Json sourceTextAround(const std::vector<SourceLine>& places);

}  // namespace primer::emulator
