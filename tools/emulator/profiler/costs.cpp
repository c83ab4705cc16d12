#include "profiler/costs.hpp"

#include <algorithm>

namespace primer::emulator {
namespace {

// Whether lanes read in pairs, as neighbours or two apart. That halves the data for the warp.
bool lanesPairUp(const Request& request) {
    const auto pairedAt = [&](unsigned distance) {
        bool paired = true;
        forEachLane(request.lanes, [&](unsigned lane) {
            const unsigned other = lane ^ distance;
            if (hasLane(request.lanes, other) &&
                request.addresses[lane] != request.addresses[other])
                paired = false;
        });
        return paired;
    };
    const bool isLdmatrix =
        request.access.manner == Access::Manner::Tile && request.access.bytes == 16;
    return request.access.kind == Access::Kind::Read && !isLdmatrix && (pairedAt(1) || pairedAt(2));
}

// The most different words that these lanes want from any one bank.
unsigned passesFor(const Request& request, unsigned lanes) {
    std::array<std::array<uintptr_t, kLanes>, kBanks> words;
    std::array<uint8_t, kBanks> counts{};
    forEachLane(lanes, [&](unsigned lane) {
        const auto first = reinterpret_cast<uintptr_t>(request.addresses[lane]);
        for (uintptr_t word = first / kBankBytes; word * kBankBytes < first + request.access.bytes;
             ++word) {
            uintptr_t* inBank = words[word % kBanks].data();
            uint8_t& count = counts[word % kBanks];
            if (std::find(inBank, inBank + count, word) == inBank + count) inBank[count++] = word;
        }
    });
    return *std::max_element(counts.begin(), counts.end());
}

}  // namespace

Sectors::Sectors(const Request& request) {
    const uint64_t valueBytes = (uint64_t{1} << std::min<unsigned>(request.access.bytes, 32)) - 1;
    forEachLane(request.lanes, [&](unsigned lane) {
        const auto address = reinterpret_cast<uintptr_t>(request.addresses[lane]);
        const uint64_t used = valueBytes << address % kSectorBytes;
        add(address / kSectorBytes, static_cast<uint32_t>(used));
        if (used >> kSectorBytes != 0) add(address / kSectorBytes + 1, used >> kSectorBytes);
    });
}

void Sectors::add(uintptr_t number, uint32_t usedBytes) {
    // From the back, because a lane most often shares a sector with the lane before it.
    for (unsigned i = size_; i-- > 0;) {
        if (sectors_[i].number != number) continue;
        sectors_[i].usedBytes |= usedBytes;
        return;
    }
    sectors_[size_++] = {number, usedBytes};
}

unsigned lanesServedTogether(const Request& request) {
    const unsigned lanes =
        kBanks * kBankBytes / std::max<unsigned>(request.access.bytes, kBankBytes);
    return lanes < kLanes && lanesPairUp(request) ? 2 * lanes : lanes;
}

unsigned bankConflictsOf(const Request& request) {
    const unsigned together = lanesServedTogether(request);
    unsigned conflicts = 0;
    for (unsigned first = 0; first < kLanes; first += together) {
        const unsigned lanes = request.lanes & ~0U >> (kLanes - together) << first;
        if (lanes != 0) conflicts += passesFor(request, lanes) - 1;
    }
    return conflicts;
}

unsigned collisionsOf(const Request& request) {
    std::array<const char*, kLanes> distinct;
    auto* end = distinct.data();
    forEachLane(request.lanes, [&](unsigned lane) {
        const char* address = request.addresses[lane];
        if (std::find(distinct.data(), end, address) == end) *end++ = address;
    });
    return countLanes(request.lanes) - static_cast<unsigned>(end - distinct.data());
}

}  // namespace primer::emulator
