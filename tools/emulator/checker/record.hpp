// Who made an access, when and where, in 8 bytes. All zero if there was none.
#pragma once

#include <cstdint>

#include "model/lanes.hpp"

namespace primer::emulator {

// It ticks at each operation, block, barrier, meeting of lanes, fence and release.
using Time = uint64_t;
constexpr Time kNever = UINT64_MAX;

// Packed by hand: compilers build bit-fields through memory, which doubles the checker's time.
class Record {
public:
    // A Strong access is an atomic load or store.
    enum Style { Plain, Volatile, Strong, Atomic };

    // Threads are counted through their cluster. This one stands for a copy, a fill or a callback.
    static constexpr unsigned kNoThread = (1 << 14) - 1;

    // From here on, a time is that of an asynchronous access which nothing has waited for.
    static constexpr Time kPending = (Time{1} << 32) - (1 << 16);

    Record() = default;
    Record(Time when, uint64_t who, uint64_t where, Style how)
        : bits_(when << 32 | who << 18 | where << 2 | static_cast<uint64_t>(how)) {}

    explicit Record(uint64_t bits) : bits_(bits) {}

    uint64_t bits() const { return bits_; }  // a later record has more
    Time time() const { return bits_ >> 32; }
    unsigned thread() const { return bits_ >> 18 & kNoThread; }
    unsigned warp() const { return thread() / kLanes; }
    unsigned site() const { return bits_ >> 2 & 0xffff; }
    Style style() const { return static_cast<Style>(bits_ & 3); }
    bool isPending() const { return time() >= kPending; }

    // Whether it is of a kind that threads use to signal to each other.
    bool isSignal() const { return style() >= Volatile; }

    // From the record of a warp's lane 0.
    Record inLane(unsigned lane) const { return Record(bits_ + (uint64_t{lane} << 18)); }

private:
    uint64_t bits_ = 0;
};

}  // namespace primer::emulator
