// What the checker and the counters are told. The rest of the emulator knows only this.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "emulator/atomics.h"
#include "runtime/memory.hpp"

namespace primer::emulator {

struct Access {
    enum class Kind : uint8_t { Read, Write, Atomic };

    const char* address;
    size_t bytes;
    size_t alignment;  // of the instructions that a GPU would use
    Kind kind;
    bool isVolatile;
    Atomic atomic;
    const void* site;   // a return address in the program
    const void* frame;  // its stack pointer
};

class Observer {
public:
    virtual ~Observer() = default;

    virtual void allocated(Region& /*region*/) {}
    virtual void released(const Region& /*region*/) {}
    virtual void hostWrote(Region& /*region*/, size_t /*offset*/, size_t /*bytes*/) {}
    virtual void hostAccessed(const Access& /*access*/, const Region& /*region*/) {}
    virtual void copiedFreedMemory(const Region& /*region*/, const void* /*site*/) {}

    virtual void launchRefused(const Launch& /*launch*/) {}
    virtual void launchBegan() {}
    virtual void blockBegan() {}
    virtual void blockEnded() {}
    virtual void barrierPassed() {}
    virtual void lanesMet(unsigned /*warp*/, unsigned /*lanes*/) {}

    // These are about the running thread. `region` is null for host memory.
    virtual void accessed(const Access& /*access*/, Region* /*region*/) {}
    virtual void indexedOutside(const char* /*arrayType*/, long long /*index*/,
                                const void* /*site*/) {}
    virtual void enteredBasicBlock(const void* /*site*/, const void* /*frame*/) {}
    virtual void fenced() {}
    virtual void reachedBarrier(const void* /*site*/) {}
    virtual void threadPaused(bool /*finished*/) {}
};

inline std::array<Observer*, 3> observers{};
inline size_t observerCount = 0;

// Ignores the program's own code while it runs on our behalf. The linker keeps one copy of each
// template, so even our std::vector may be the program's instrumented one.
class Unwatched {
public:
    Unwatched() { ++depth; }
    ~Unwatched() { --depth; }
    Unwatched(const Unwatched&) = delete;
    Unwatched& operator=(const Unwatched&) = delete;

    static inline thread_local int depth = 0;
};

template <typename Event, typename... Details>
PRIMER_INLINE void notify(Event event, Details&&... details) {
    if (observerCount == 0) return;
    const Unwatched unwatched;
    for (size_t i = 0; i < observerCount; ++i) (observers[i]->*event)(details...);
}

}  // namespace primer::emulator
