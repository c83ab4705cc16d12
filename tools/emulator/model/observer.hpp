// What the checker, the profiler and the debugger are told. The layers below know only this.
#pragma once

#include <memory>
#include <utility>

#include "model/access.hpp"
#include "model/running.hpp"

namespace primer::emulator {

struct Fault;

namespace ptx {
struct Instruction;
}

// Something that a warp did which is, or may lead to, a mistake, and which no access shows.
struct Hazard {
    enum class Kind : uint8_t {
        IndexOutside,  // `name` is the array's type, and `number` the index
        LocalOverrun,  // `name` is the variable, and `number` the offset into its `bytes` bytes
        UnsetLocal,    // `name` is the variable
        AbsentLane,    // a shuffle reads lane `number`
        IntOverflow,
        DivisionByZero,
        HalfOverflow,
        MadeNan,
        NarrowNan,   // a 16-bit result is NaN, whether it is made here or passed on
        ReachedEnd,  // of the kernel, at its closing brace and not at a `return`
    };

    Kind kind;
    Site site;
    Lanes lanes;  // the other members are the first lane's
    const char* name = "";
    long long number = 0;
    size_t bytes = 0;
};

// One step of an mbarrier, a cluster's barrier, or a named barrier that a warp does not wait at.
struct BarrierUse {
    // Expect and Deliver count bytes. Open ends a phase. A wait then gives Pass, and before it
    // Fail.
    enum class Kind : uint8_t { Init, Arrive, Expect, Deliver, Open, Pass, Fail };

    Kind kind;
    const void* barrier;  // null for the cluster's
    unsigned warp = 0;    // counted through the cluster
    Lanes lanes = 0;
    Site site = nullptr;
    uint64_t count = 0;
    bool isRelaxed = false;
};

class Observer {
public:
    virtual ~Observer() = default;

    // Memory
    virtual void allocated(Region& /*region*/) {}
    virtual void released(const Region& /*region*/) {}
    virtual void tensorUsed(const Region& /*tensor*/) {}  // its pointer was taken
    virtual void resetting(int /*device*/) {}
    virtual void usedFreedMemory(const Region& /*region*/, Site /*site*/) {}

    // Host code. `region` is null for ordinary memory, and `callback` for the program's own
    // threads.
    virtual void hostAccessed(const Access& /*access*/, Region* /*region*/,
                              const Operation* /*callback*/) {}
    virtual void hostFreed(const void* /*start*/, size_t /*bytes*/, Site /*site*/) {}
    virtual void hostWaited(bool /*explicitly*/) {}
    virtual void timerRead(Site /*site*/) {}
    virtual void errorIgnored(const Failure& /*failure*/) {}
    virtual void lastErrorRead() {}
    virtual void launchRefused(const Launch& /*launch*/, const Refusal& /*refusal*/) {}
    virtual void errorsWentUnread() {}  // the program will never ask for its last error now
    virtual void programEnded() {}
    virtual void errorFound() {}  // before it is printed, so that a likely cause can come first
    virtual void faultSuspected(const Fault& /*fault*/) {}  // it may be reported later
    virtual void faultReported(const Fault& /*fault*/) {}
    virtual void programStopped() {}  // by a fault, in place of programEnded
    virtual void recovered() {}       // from a RaisedFault, which may have cut a launch short

    // Graphs. The program's own stack frames lie above `frame`.
    virtual void captureBegan(Site /*site*/) {}
    virtual void captureEnded(const Graph& /*graph*/) {}
    virtual void nodeAdded(const Work& /*work*/) {}
    virtual void graphLaunched(const Graph& /*graph*/, Site /*site*/, const void* /*frame*/) {}

    // `hostWillWait` is for an operation whose call returns only when it has finished.
    virtual void operationBegan(const std::shared_ptr<Operation>& /*operation*/,
                                bool /*hostWillWait*/) {}

    // The reference stays valid, and up to date, until the launch ends.
    virtual void launchBegan(const Running& /*current*/) {}
    virtual void launchEnded() {}

    Observer* next = nullptr;
};

// Is also told what happens inside a launch. That is a lot, so only those that need it get it.
class WarpObserver : public Observer {
public:
    // Clusters run one at a time, and most are a single block. One that waits for other clusters
    // ends for now, and begins again after gridBarrierPassed. In between, its blocks take turns.
    virtual void gridBarrierPassed() {}
    virtual void blockBegan() {}
    virtual void blockEnded() {}
    virtual void clusterStalled() {}  // its threads wait at mbarriers that nothing will complete

    // The running block.
    virtual void barrierPassed(uint32_t /*warps*/) {}
    virtual void barrierUsed(const BarrierUse& /*use*/) {}
    virtual void blockExited() {}

    // The running warp.
    virtual void reachedBarrier(Lanes /*lanes*/, Site /*site*/) {}
    virtual void lanesMet(Lanes /*lanes*/) {}  // in __syncwarp, a shuffle or a vote
    virtual void fenced(Lanes /*lanes*/, Scope /*scope*/) {}
    virtual void proxyFenced(Lanes /*lanes*/, bool /*forGlobal*/, bool /*forShared*/) {}
    virtual void noticed(const Hazard& /*hazard*/) {}

    // Before the access is made. The lanes whose memory does not exist then end.
    virtual void accessed(const Request& /*request*/) {}

    // Asynchronous accesses are made at once too, which is one thing that a GPU may do.
    virtual void groupCommitted(Lanes /*lanes*/, Completion /*kind*/) {}
    virtual void groupsAwaited(Lanes /*lanes*/, Completion /*kind*/, size_t /*groupsLeft*/) {}

    // Before each instruction, but only while some observer wants that.
    virtual void executing(const ptx::Instruction& /*instruction*/, Lanes /*lanes*/) {}
    virtual bool wantsEveryInstruction() const { return false; }

    WarpObserver* next = nullptr;
};

// Lists, because a container's code could be the program's instrumented copy: see Unwatched.
template <typename Kind>
inline Kind* firstOf = nullptr;

template <typename Kind>
void append(Kind* observer) {
    Kind** end = &firstOf<Kind>;
    while (*end != nullptr) end = &(*end)->next;
    *end = observer;
}

inline void addObserver(Observer* observer) {
    append(observer);
}

inline void addObserver(WarpObserver* observer) {
    append<Observer>(observer);
    append(observer);
}

// For one that must see an access before the checker can end the program for it.
inline void addObserverFirst(WarpObserver* observer) {
    observer->Observer::next = std::exchange(firstOf<Observer>, observer);
    observer->next = std::exchange(firstOf<WarpObserver>, observer);
}

inline bool isObserved() {
    return firstOf<Observer> != nullptr;
}

// While this lives, there are no observers, unless they are wanted.
class ObservedOnlyIf {
public:
    explicit ObservedOnlyIf(bool areWanted)
        : all_(areWanted ? nullptr : std::exchange(firstOf<Observer>, nullptr)),
          ofWarps_(areWanted ? nullptr : std::exchange(firstOf<WarpObserver>, nullptr)) {}
    ~ObservedOnlyIf() {
        if (all_ != nullptr) firstOf<Observer> = all_;
        if (ofWarps_ != nullptr) firstOf<WarpObserver> = ofWarps_;
    }
    ObservedOnlyIf(const ObservedOnlyIf&) = delete;
    ObservedOnlyIf& operator=(const ObservedOnlyIf&) = delete;

private:
    Observer* all_;
    WarpObserver* ofWarps_;
};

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

template <typename Kind, typename Event, typename... Details>
void notify(Event Kind::* event, Details&&... details) {
    if (!isObserved()) return;
    const Unwatched unwatched;
    for (Kind* each = firstOf<Kind>; each != nullptr; each = each->next) (each->*event)(details...);
}

}  // namespace primer::emulator
