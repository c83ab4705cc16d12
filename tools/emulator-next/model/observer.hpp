// What the checker and the counters are told. The layers below them know only this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "emulator/atomics.h"
#include "model/failure.hpp"
#include "model/region.hpp"
#include "model/running.hpp"

namespace primer::emulator {

struct Fault;

struct Access {
    enum class Kind : uint8_t { Read, Write, Atomic };
    // A bulk access moves bytes without looking at them, as memcpy and a struct's assignment do.
    // An Explicit access is one that no compiler removes, such as a load in PTX. A Tile access is
    // part of a matrix for the tensor cores, and an Async one is cp.async's.
    enum class Manner : uint8_t { Plain, Volatile, Bulk, Explicit, Tile, Async };

    const char* address;
    size_t bytes;
    size_t alignment;  // of the instructions that a GPU would use
    Kind kind;
    Manner manner;
    Atomic atomic;
    Site site;
    const void* frame;            // the program's stack pointer
    Scope scope = Scope::Device;  // of an atomic

    bool isVolatile() const { return manner == Manner::Volatile; }
    bool writes() const { return kind != Kind::Read; }
};

class Observer {
public:
    virtual ~Observer() = default;

    // Memory
    virtual void allocated(Region& /*region*/) {}
    virtual void initialised(Region& /*variable*/) {}
    virtual void released(const Region& /*region*/) {}
    virtual void resetting(int /*device*/) {}
    virtual void castToMisalignedVector(Region& /*region*/, const void* /*address*/,
                                        size_t /*bytes*/) {}
    virtual void usedFreedMemory(const Region& /*region*/, Site /*site*/) {}

    // Host code. `region` is null for ordinary memory, and `callback` for the program's own
    // threads.
    virtual void hostAccessed(const Access& /*access*/, Region* /*region*/,
                              const Operation* /*callback*/) {}
    virtual void hostWaited(bool /*explicitly*/) {}
    virtual void timerRead(Site /*site*/) {}
    virtual void floatFilled(double /*value*/, Site /*site*/) {}
    virtual void errorIgnored(const Failure& /*failure*/) {}
    virtual void lastErrorRead() {}
    virtual void launchRefused(const Launch& /*launch*/, const Refusal& /*refusal*/) {}
    virtual void errorsWentUnread() {}  // the program will never ask for its last error now
    virtual void programEnded() {}
    virtual void faultReported(const Fault& /*fault*/) {}
    virtual void programStopped() {}  // by a fault, in place of programEnded

    // `hostWillWait` is for an operation whose call returns only when it has finished.
    virtual void operationBegan(const std::shared_ptr<Operation>& /*operation*/,
                                bool /*hostWillWait*/) {}

    // The reference stays valid, and up to date, until the launch ends.
    virtual void launchBegan(const Running& /*current*/) {}

    Observer* next = nullptr;
};

// Is also told what happens inside a launch. That is a lot, so only those that need it get it.
class ThreadObserver : public Observer {
public:
    // Blocks. At a grid's barrier each block ends, and after it each begins again.
    virtual void gridBarrierPassed() {}
    virtual void blockBegan() {}
    virtual void blockEnded() {}
    virtual void barrierPassed() {}
    virtual void lanesMet(unsigned /*warp*/, unsigned /*lanes*/) {}
    virtual void warpShuffled(Site /*site*/) {}

    // The running thread. `region` is null for host memory.
    virtual void accessed(const Access& /*access*/, Region* /*region*/) {}
    virtual void indexedOutside(const char* /*arrayType*/, long long /*index*/, Site /*site*/) {}
    virtual void pointerMisaligned(const void* /*address*/, size_t /*alignment*/) {}
    virtual void overflowed(Site /*site*/) {}
    virtual void usedUnsetLocal(const char* /*name*/, Site /*site*/) {}
    virtual void readAbsentLane(unsigned /*lane*/, Site /*site*/) {}
    virtual void enteredBasicBlock(Site /*site*/, const void* /*frame*/) {}
    virtual void asyncCopyStarted(char* /*to*/, size_t /*bytes*/, Site /*site*/) {}
    virtual void asyncCopiesCommitted() {}
    virtual void asyncCopiesAwaited(size_t /*groupsLeft*/) {}
    virtual void fenced(Scope /*scope*/) {}
    virtual void reachedBarrier(Site /*site*/) {}
    virtual void reachedEnd() {}
    virtual void threadPaused() {}  // anywhere but at a barrier

    // Whether `accessed` must be called even for accesses that the checker has no need to see.
    virtual bool needsEveryAccess() const { return false; }

    ThreadObserver* next = nullptr;
};

// Lists, because a container's code could be the program's instrumented copy: see Unwatched.
template <typename Kind>
inline Kind* firstOf = nullptr;

template <typename Kind>
void appendTo(Kind*& first, Kind* observer) {
    Kind** end = &first;
    while (*end != nullptr) end = &(*end)->next;
    *end = observer;
}

inline void addObserver(Observer* observer) {
    appendTo(firstOf<Observer>, observer);
}

inline void addObserver(ThreadObserver* observer) {
    appendTo<Observer>(firstOf<Observer>, observer);
    appendTo(firstOf<ThreadObserver>, observer);
}

// For one that must see an access before the checker can end the program for it.
inline void addObserverFirst(ThreadObserver* observer) {
    observer->Observer::next = std::exchange(firstOf<Observer>, observer);
    observer->next = std::exchange(firstOf<ThreadObserver>, observer);
}

inline bool isObserved() {
    return firstOf<Observer> != nullptr;
}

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

// Watches again while we call the program: for a kernel or a callback.
class Watched {
public:
    Watched() { Unwatched::depth = 0; }
    ~Watched() { Unwatched::depth = depth_; }
    Watched(const Watched&) = delete;
    Watched& operator=(const Watched&) = delete;

private:
    int depth_ = Unwatched::depth;
};

template <typename Kind, typename Event, typename... Details>
PRIMER_INLINE void notify(Event Kind::* event, Details&&... details) {
    if (!isObserved()) return;
    const Unwatched unwatched;
    for (Kind* each = firstOf<Kind>; each != nullptr; each = each->next) (each->*event)(details...);
}

}  // namespace primer::emulator
