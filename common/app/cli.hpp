// The part of CLI11 that declares flags. The whole library would add its help formatter and its
// configuration files to every main.cpp, and take a third longer to compile.
#pragma once

#include <CLI/App.hpp>

// CLI11 2.6 moved IsMember here.
#if __has_include(<CLI/ExtraValidators.hpp>)
#include <CLI/ExtraValidators.hpp>
#endif
