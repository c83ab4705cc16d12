#include "profiler/requests.hpp"

namespace primer::emulator {
namespace {

bool goesBefore(const Step& a, const Step& b) {
    return a.depth != b.depth ? a.depth > b.depth : std::less<>()(a.site, b.site);
}

}  // namespace

bool Request::isShiftOf(const Request& other) const {
    if ((lanes & ~other.lanes) != 0) return false;
    const ptrdiff_t distance = distanceFrom(other);
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        if (has(lane) && addresses[lane] - other.addresses[lane] != distance) return false;
    }
    return true;
}

void replay(const WarpTrace& trace, const std::function<void(const Request&)>& visit) {
    std::array<const Step*, kLanes> next{};
    unsigned unfinished = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane) {
        next[lane] = trace[lane].data();
        if (!trace[lane].empty()) unfinished |= 1U << lane;
    }

    Request request{};
    while (unfinished != 0) {
        Step earliest = *next[__builtin_ctz(unfinished)];
        unsigned lanes = 0;
        forEachLane(unfinished, [&](unsigned lane) {
            const Step& step = *next[lane];
            if (step.site == earliest.site && step.depth == earliest.depth) {
                lanes |= 1U << lane;
            } else if (goesBefore(step, earliest)) {
                earliest = step;
                lanes = 1U << lane;
            }
        });
        forEachLane(lanes, [&](unsigned lane) {
            request.addresses[lane] = next[lane]->address;
            if (next[lane]++ == &trace[lane].back()) unfinished &= ~(1U << lane);
        });
        request.step = earliest;
        request.lanes = lanes;
        if (earliest.address != nullptr) visit(request);
    }
}

}  // namespace primer::emulator
