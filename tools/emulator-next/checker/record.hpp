// Who made an access, when and where, in 8 bytes. All zero if there was none.
#pragma once

#include <cstdint>

namespace primer::emulator {

// It ticks at each operation, block, barrier, meeting of lanes and fence.
using Time = uint64_t;
constexpr Time kNever = UINT64_MAX;

// Packed by hand: compilers build bit-fields through memory, which doubles the checker's time.
class Record {
public:
    // A Transfer is made by a copy, a fill or a callback, and not by a GPU thread.
    enum Style { Plain, Transfer, Volatile, Atomic };

    Record() = default;
    Record(Time when, uint64_t who, uint64_t where, Style how)
        : bits_(when << 28 | who << 18 | where << 2 | static_cast<uint64_t>(how)) {}

    Time time() const { return bits_ >> 28; }
    unsigned thread() const { return bits_ >> 18 & 0x3ff; }
    unsigned site() const { return bits_ >> 2 & 0xffff; }
    Style style() const { return static_cast<Style>(bits_ & 3); }

    // Whether it is of a kind that threads use to signal to each other.
    bool isSignal() const { return style() >= Volatile; }

private:
    uint64_t bits_ = 0;
};

}  // namespace primer::emulator
