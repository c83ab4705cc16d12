// The faults of a GPU thread, and of host code that uses CUDA's memory, in a student's words.
#pragma once

#include <optional>

#include "model/observer.hpp"

namespace primer::emulator::faults {

// An access by some thread of the running launch.
struct Party {
    Site site;
    uint64_t block;
    unsigned thread;
    bool wrote;
};

// Where the fault happened. `overflow` is where the same thread's int arithmetic last overflowed.
struct Where {
    std::optional<Running> thread;  // none for host code
    Site overflow = nullptr;
};

// A likely cause, and its fix.
struct Advice {
    Text cause;
    Text fix;
};

Advice overflowAdvice(Site overflow);
Advice pitchAdvice(const Region& region);

void outOfBounds(const Access& access, const Region& region, const Where& where);
void badIndex(const Hazard& hazard, const Where& where);
void localOverrun(const Hazard& hazard, const Where& where);
void misaligned(const Access& access, const Region& region, const Running& thread);
void uninitialised(const Access& access, const Region& region, const Where& where);
void unsetLocal(const Hazard& hazard, const Running& thread);
void absentLane(const Hazard& hazard, const Running& thread);
void divisionByZero(const Hazard& hazard, const Running& thread);
void writeToConstant(const Access& access, const Region& region, const Running& thread);
void useAfterFree(Site site, const Region& region, const Where& where);
void otherDevice(const Access& access, const Region& region, const Running& thread);
void nullPointer(const Access& access, const Running& thread);
void hostPointerInKernel(const Access& access, const Advice& advice, const Where& where);
void farOutOfBounds(const Access& access, const Advice& advice, const Where& where);
void devicePointerOnHost(const Access& access, const Region& region);

// What points to the cause of a race.
struct RaceClues {
    bool lanesShareStore;  // other lanes store to the same address in this instruction
    bool launchSignals;    // the kernel has used an atomic or a volatile
};

void race(const Access& access, const Region& region, const Running& thread, const Party& earlier,
          RaceClues clues);

void copyNotAwaited(const Access& access, const Region& region, const Running& thread,
                    const Party& copier, bool isCommitted);

// `init` is set if there was one, which nothing orders before this use.
void barrierBeforeInit(const Access& access, const Region& region, const Running& thread,
                       const std::optional<Party>& init);

void narrowScope(const Access& atomic, const Region& region, const Running& thread,
                 const Party& earlier);

// `other` waits at a different barrier or, with no site, ran to the kernel's end without one.
void divergentBarrier(const Party& waiting, const Party& other, const Running& current);

}  // namespace primer::emulator::faults
