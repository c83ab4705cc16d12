// sort(const execution_policy_base<P>& exec, ...) {  gains a ThrustScope named "thrust::sort".
#pragma once

#include "rewriter/tokens.hpp"

namespace primer::emulator {

// Does nothing unless the name at `at` is the type of such a first parameter. Every algorithm goes
// through one of these functions, also when the program gives it no policy.
void markThrustAlgorithm(Tokens& tokens, size_t at);

}  // namespace primer::emulator
