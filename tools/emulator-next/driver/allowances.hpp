// clang objects to some code that nvcc accepts. These questions recognise such code by how it is
// written. Where they cannot tell, they answer in the program's favour.
#pragma once

#include <string>

#include "driver/own_code.hpp"

namespace primer::emulator {

enum class Side { Host, Device, Unsure };

// Where the function around a token runs. A __host__ __device__ function is Unsure.
Side sideAt(const OwnCode& code, size_t at);

// The name that is declared or used at a token: `size`, or `operator+`.
std::string nameAt(const OwnCode& code, size_t at);

// Whether any function of this name has the attribute. nvcc merges the attributes of all of a
// function's declarations, and clang does not.
bool isEverDeclared(const OwnCode& code, const std::string& name, std::string_view attribute);

// Whether a token may be in code that is never compiled, as in sizeof(f()) or `kDebug && f()`.
bool mayBeDiscarded(const OwnCode& code, size_t at);

// Whether a variable may be named without being used, as in `(void)x` or `x.staticMember`.
bool mayBeOnlyNamed(const OwnCode& code, size_t at);

}  // namespace primer::emulator
