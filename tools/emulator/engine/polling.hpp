// Tells a warp that waits for a value to change from one that is getting on with its work.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace primer::emulator {

// Stands for what an instruction asked of memory, and what it found.
class Fingerprint {
public:
    void add(uint64_t word) { value = (value ^ word) * 0x9e3779b97f4a7c15ULL + (value >> 32); }

    uint64_t value = 1;
};

class RecentPolls {
public:
    // How many polls in a row, with this one, have found nothing new.
    unsigned countRepeats(uint64_t fingerprint) {
        if (std::count(recent_.begin(), recent_.end(), fingerprint) > 0) return ++repeats_;
        recent_[next_++ % recent_.size()] = fingerprint;
        return repeats_ = 0;
    }

private:
    std::array<uint64_t, 32> recent_{};
    unsigned next_ = 0;
    unsigned repeats_ = 0;
};

}  // namespace primer::emulator
