// What programs and build tools learn when they ask which nvcc this is.
#pragma once

#include <set>
#include <string>

#include "driver/words.hpp"

namespace primer::emulator {

// The flags that define __NVCC__ and the version's macros.
Words nvccMacros(int architecture);

// `kind` is "compute" or "sm".
std::string architectureName(const std::string& kind);

// The answer to `nvcc --version`, in the form that CMake and Makefiles search.
std::string nvccVersionText();

// What `nvcc -v` prints first. CMake finds the toolkit's folders in it, and makes sure that it
// names the `targets` that were asked for.
std::string nvccSettingsText(std::set<std::string> targets);

// Lets the linker find the stand-ins for libcudart and the rest.
std::string libraryFolderFlag(bool calledAsNvcc);

}  // namespace primer::emulator
