// The changes that cpu-nvcc makes to a program's IR, in the order in which it makes them.
#pragma once

#include "driver/ir/module.hpp"

namespace primer::emulator::ir {

// ---- Device code, as clang emits it

// Pairs of a function or a variable, and a note that the attribute `annotate` has put on it.
using Annotations = std::set<std::pair<std::string, std::string>>;
Annotations takeAnnotations(Module& module);

// __cluster_dims__ and __grid_constant__
void markClusters(Module& module, const Annotations& annotations);
void keepGridConstantsInPlace(Module& module);

// clang puts a `__device__ const` variable in constant memory, and drops it if only the host uses
// it. nvcc keeps it, in global memory.
void placeConstVariables(Module& module, const Annotations& annotations);

// Leaves the functions that a kernel, a variable or (if `relocatable`) another file can reach.
void dropUnreachableFunctions(Module& module, bool relocatable);

// A message for each thing that nvcc refuses, or that would run differently, and clang lets
// through. `layouts` is what clang prints for -fdump-record-layouts-simple.
std::string refusalsOf(const Module& module, const Annotations& annotations,
                       const std::string& layouts, bool relaxedConstexpr);

// Gives each access the alignment of its type, as nvcc does.
void trustCasts(Module& module, const std::string& layouts);

// Calls __primer_reached_end() at each kernel's closing brace, but not at a `return`.
void markEndsOfKernels(Module& module);

// Calls __primer_unset(name) where a local variable is used before it has a value.
void watchUnsetLocals(Module& module);

// For -G. Returns the IR of the native code that gdb sees, and leaves only lines in `module`.
std::string addStandIns(Module& module);

// Asks for every call to be inlined. No cost decides, so plain and watched builds inline alike.
void inlineEverything(Module& module);

// ---- After inlining

// Turns each copy of a struct into the widest accesses that its alignment allows, as nvcc does.
void widenCopies(Module& module);

// ---- After local variables have become registers

// llc would clear a large local array a byte at a time, which nvcc does not.
void widenClearing(Module& module);

void fuseMultiplyAdds(Module& module);

// Gives a GPU's result to shifts by too much, and to floats that do not fit an integer.
void defineEdgeCases(Module& module, bool flushesToZero);

// Makes every access volatile, so that none is optimised away. Returns the locations of those that
// were volatile already.
std::set<unsigned> keepEveryAccess(Module& module);

// Takes that back, in the finished PTX.
std::string withOwnVolatileOnly(const std::string& ptx, const std::set<unsigned>& locations);

// Passes each variable that is still in local memory through __primer_local().
void watchLocalArrays(Module& module);

// ---- Host code

// A warning for each call whose arguments would get other random numbers with g++.
std::string warningsOfArgumentOrder(const Module& module);

// Tells the checker of each call of CUDA, cuBLAS or cuRAND whose result nothing reads.
void noteIgnoredResults(Module& module);

// Lets the checker see reads of local arrays and structs, which a cudaMemcpy may have filled.
void watchHostArrays(Module& module);

// Puts the PTX where clang left room for it, and registers it before the program's own code runs.
// Other text may follow the PTX, behind a zero byte.
void embedPtx(Module& module, const std::string& ptx);

}  // namespace primer::emulator::ir
