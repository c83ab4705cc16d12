// The generations of tensor-core instructions, and a variant that needs one of them.
#pragma once

namespace primer {
namespace ptx {

// Each value is the compute capability that introduced the set, times ten. Later GPUs keep the
// first three sets. Hopper's own instructions run on compute capability 9.0 alone.
enum class InstructionSet { Volta = 70, Turing = 75, Ampere = 80, Hopper = 90 };

template <typename Launch>
struct Variant {
    const char* name;  // what --variant takes
    Launch* launch;    // queues the kernel and returns without waiting for it
    InstructionSet needs;
};

}  // namespace ptx
}  // namespace primer
