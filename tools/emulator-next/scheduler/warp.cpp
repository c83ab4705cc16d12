#include "scheduler/warp.hpp"

#include <algorithm>
#include <tuple>

#include "model/observer.hpp"

namespace primer::emulator {

// A file that uses __activemask is compiled without optimisation, so its frames form a list.
CallPath::CallPath(Site innermost, const void* frame, const char* stack) : sites{innermost} {
    struct Frame {
        const Frame* caller;
        Site returnAddress;
    };
    size_t count = 1;
    const void* lowest = stack;
    for (const auto* each = static_cast<const Frame*>(frame);
         count < sites.size() && each > lowest &&
         static_cast<const void*>(each) <= stack + kStackBytes - sizeof(Frame);
         each = each->caller) {
        sites[count++] = each->returnAddress;
        lowest = each;
    }
    std::reverse(sites.begin(), sites.begin() + count);
}

void Warp::release(unsigned& waiting, unsigned group) {
    waiting &= ~group;
    ready |= group;
    forEachLane(group, [&](unsigned lane) { lanes[lane].met = group; });
}

// A GPU's lanes come together again after a branch or a loop. So the next printf is the first one
// after the last, but the warp stays in a loop for as long as any lane still prints there.
void Warp::releaseNextPrinters() {
    const auto rank = [&](unsigned lane) {
        const unsigned at = printPlaces[lane].at;
        const bool hasLeftLoop = at < lastPrinted.loopStart || at > lastPrinted.loopEnd;
        return std::tuple(hasLeftLoop, at <= lastPrinted.at, at);
    };
    unsigned first = __builtin_ctz(printing);
    forEachLane(printing, [&](unsigned lane) { first = rank(lane) < rank(first) ? lane : first; });
    unsigned group = 0;
    forEachLane(printing,
                [&](unsigned lane) { group |= rank(lane) == rank(first) ? 1U << lane : 0; });
    lastPrinted = printPlaces[first];
    printing &= ~group;
    ready |= group;
}

void Warp::completeMeetings(unsigned number) {
    const Unwatched unwatched;
    const unsigned alive = atBarrier | stepping | converging | exchanging | printing;
    for (unsigned untried = exchanging; untried != 0;) {
        const unsigned mask = lanes[__builtin_ctz(untried)].mask;
        unsigned group = 0;
        forEachLane(untried,
                    [&](unsigned lane) { group |= lanes[lane].mask == mask ? 1U << lane : 0; });
        untried &= ~group;
        if ((mask & alive & ~group) != 0) continue;
        release(exchanging, group);
        forEachLane(group, [&](unsigned lane) { lanes[lane].delivered = lanes[lane].offered; });
        notify(&ThreadObserver::lanesMet, number, group);
    }
    if (ready == 0 && printing != 0) releaseNextPrinters();
    if (ready != 0 || converging == 0) return;

    // The earliest in the code go first, and may then catch up with the rest.
    const CallPath* earliest = &paths[__builtin_ctz(converging)];
    forEachLane(converging, [&](unsigned lane) {
        if (paths[lane].sites < earliest->sites) earliest = &paths[lane];
    });
    unsigned group = 0;
    forEachLane(converging, [&](unsigned lane) {
        group |= paths[lane].sites == earliest->sites ? 1U << lane : 0;
    });
    release(converging, group);
}

}  // namespace primer::emulator
