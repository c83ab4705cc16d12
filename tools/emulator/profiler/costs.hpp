// What one request costs a GPU.
#pragma once

#include "profiler/requests.hpp"

namespace primer::emulator {

constexpr unsigned kSectorBytes = 32;
constexpr unsigned kBankBytes = 4;
constexpr unsigned kBanks = 32;

struct Sector {
    uintptr_t number;    // its address, divided by its size
    uint32_t usedBytes;  // one bit for each
};

// The different 32-byte pieces of global memory that a request touches.
class Sectors {
public:
    explicit Sectors(const Request& request);

    const Sector* begin() const { return sectors_.data(); }
    const Sector* end() const { return begin() + size_; }
    unsigned size() const { return size_; }

private:
    void add(uintptr_t number, uint32_t usedBytes);

    std::array<Sector, 2 * kLanes> sectors_;  // a misaligned value may lie across two
    unsigned size_ = 0;
};

// Shared memory serves 128 bytes at a time, so wide accesses go by halves or quarters of a warp.
unsigned lanesServedTogether(const Request& request);

// The extra passes that shared memory needs because lanes want different words of one bank.
unsigned bankConflictsOf(const Request& request);

// The lanes whose address is also that of an earlier lane.
unsigned collisionsOf(const Request& request);

}  // namespace primer::emulator
