// Finds the project's files from the running program, so that any prefix works, and the programs
// that it needs. The build folder has the same layout as an installation.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace primer::support {

std::filesystem::path prefix();
std::filesystem::path emulatorFolder();

// The docs, the labs and the project's source.
std::filesystem::path shareFolder();

// Empty if the variable is not set.
std::string environmentVariable(const char* name);

// In the order of PATH.
std::vector<std::filesystem::path> findOnPath(const std::string& program);

// PRIMER_CXX, else the compiler that this installation was built with if it is here, else c++.
std::string hostCompiler();

// PRIMER_CLANG, else the one that the build found or downloaded, else one on PATH.
std::optional<std::filesystem::path> findClang();

// The same with no links in its path. Throws, with advice, unless the emulator can use it.
std::filesystem::path requireClang();

}  // namespace primer::support
