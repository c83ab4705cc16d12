// The way from a hook in host code to the observers.
#pragma once

#include "model/memory.hpp"
#include "model/observer.hpp"

// In a function that the program has called.
#define PRIMER_SITE __builtin_return_address(0)

namespace primer::emulator {

// Host code's reads of ordinary memory matter only where a copy put bytes that had no value.
inline AddressRange unsetOnHost;

void observe(Access access);

// Most accesses have nothing to do with CUDA, so this test is inlined into each hook.
__attribute__((always_inline)) inline void watch(const void* address, size_t bytes,
                                                 Access::Kind kind, Site site,
                                                 Access::Manner manner = Access::Manner::Plain) {
    if (Memory::reserved.holds(address) || Memory::registered.holds(address) ||
        (kind == Access::Kind::Read && bytes > 0 && unsetOnHost.holds(address) &&
         *static_cast<const char*>(address) == kFreshByte))
        observe({static_cast<const char*>(address), bytes, kind, manner, site});
}

// Host code did something that another host thread could be waiting for.
void noteHostSignal();

}  // namespace primer::emulator
