// How a library function that a GPU thread has called shows its loads and stores to the observers.
#pragma once

#include "model/observer.hpp"

namespace primer::emulator {

// The program's call of the function.
struct Origin {
    const char* function;
    Site site;
    const void* frame;
};

#define PRIMER_ORIGIN(function) {function, __builtin_return_address(0), __builtin_dwarf_cfa()}

// Call it before the access itself. It does not return if the thread cannot go on.
void watch(const void* address, size_t bytes, Access::Kind kind, const Origin& origin,
           Access::Manner manner = Access::Manner::Explicit);
void watchAtomic(const void* address, size_t bytes, Atomic kind, Scope scope, const Origin& origin);
void watchAtomicLoad(const void* address, size_t bytes, Scope scope, const Origin& origin);

// Ends the program with a fault at the origin's line.
[[noreturn]] void refuse(const Origin& origin, const char* title, const Text& what,
                         const Text& fix);

void requireKernel(const Origin& origin);
void requireAligned(const void* address, size_t alignment, const Origin& origin);
void requireShared(const void* address, const Origin& origin);

}  // namespace primer::emulator
