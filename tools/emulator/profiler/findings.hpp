// Picks out the few counts that are worth acting on, and says in words what they mean.
#pragma once

#include "profiler/profile.hpp"

namespace primer::emulator {

// At most three, with the most wasted steps first.
std::vector<Finding> largestFindings(const std::vector<KernelProfile>& kernels);

}  // namespace primer::emulator
