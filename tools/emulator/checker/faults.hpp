// Each fault that the checker finds, in a student's words. All of these end the program.
#pragma once

#include "runtime/observer.hpp"

namespace primer::emulator::faults {

// An access by some thread of the running launch.
struct Party {
    const void* site;
    unsigned long long block;
    unsigned thread;
    bool wrote;
};

[[noreturn]] void outOfBounds(const Access& access, const Region& region);
[[noreturn]] void badIndex(const char* arrayType, long long index, const void* site);
[[noreturn]] void misaligned(const Access& access, const Region& region);
[[noreturn]] void uninitialised(const Access& access, const Region& region);
[[noreturn]] void writeToConstant(const Access& access, const Region& region);
[[noreturn]] void useAfterFree(const void* site, const Region& region);
[[noreturn]] void hostPointerInKernel(const Access& access);
[[noreturn]] void devicePointerOnHost(const Access& access, const Region& region);
[[noreturn]] void race(const Access& access, const Region& region, const Party& earlier);

// `other` waits at a different barrier or, with no site, ran to the kernel's end without one.
[[noreturn]] void divergentBarrier(const Party& waiting, const Party& other);

}  // namespace primer::emulator::faults
