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
    // A Transfer is made by a copy, a fill or a callback, and not by a GPU thread. A Strong access
    // is an atomic load or store.
    enum Style { Plain, Transfer, Volatile, Strong, Atomic };

    // The times of an asynchronous copy that its thread has not waited for, or not even committed.
    static constexpr Time kPending = Time{1} << 34;
    static constexpr Time kUncommitted = kPending + 1;

    Record() = default;
    Record(Time when, uint64_t who, uint64_t where, Style how)
        : bits_(when << 29 | who << 19 | where << 3 | static_cast<uint64_t>(how)) {}

    Time time() const { return bits_ >> 29; }
    unsigned thread() const { return bits_ >> 19 & 0x3ff; }
    unsigned warp() const { return thread() / kLanes; }
    unsigned site() const { return bits_ >> 3 & 0xffff; }
    Style style() const { return static_cast<Style>(bits_ & 7); }

    // Whether it is of a kind that threads use to signal to each other.
    bool isSignal() const { return style() >= Volatile; }

    // From the record of a warp's lane 0.
    Record inLane(unsigned lane) const {
        Record other = *this;
        other.bits_ += uint64_t{lane} << 19;
        return other;
    }

private:
    uint64_t bits_ = 0;
};

}  // namespace primer::emulator
