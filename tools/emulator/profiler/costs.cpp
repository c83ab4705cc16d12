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
    std::array<PerLane<uintptr_t>, kBanks> words;
    std::array<uint8_t, kBanks> counts{};
    // A wide access is aligned, so its other words conflict just as its first one does.
    forEachLane(lanes, [&](unsigned lane) {
        const uintptr_t word = reinterpret_cast<uintptr_t>(request.addresses[lane]) / kBankBytes;
        uintptr_t* inBank = words[word % kBanks].data();
        uint8_t& count = counts[word % kBanks];
        if (std::find(inBank, inBank + count, word) == inBank + count) inBank[count++] = word;
    });
    return *std::max_element(counts.begin(), counts.end());
}

}  // namespace

Instruction instructionOf(const Request& request) {
    if (request.access.kind == Access::Kind::Read)
        return isShared(request) ? SharedLoad : GlobalLoad;
    if (request.access.kind == Access::Kind::Write)
        return isShared(request) ? SharedStore : GlobalStore;
    return isShared(request) ? SharedAtomic : GlobalAtomic;
}

unsigned findSectors(const Request& request, PerLane<Sector>& sectors) {
    const uint64_t valueBytes = (uint64_t{1} << std::min<unsigned>(request.access.bytes, 32)) - 1;
    unsigned count = 0;
    forEachLane(request.lanes, [&](unsigned lane) {
        const auto address = reinterpret_cast<uintptr_t>(request.addresses[lane]);
        // From the back, because a lane most often shares a sector with the lane before it.
        unsigned end = count;
        while (end > 0 && sectors[end - 1].number != address / kSectorBytes) --end;
        Sector& sector =
            end > 0 ? sectors[end - 1] : sectors[count++] = {address / kSectorBytes, 0};
        sector.usedBytes |= valueBytes << address % kSectorBytes;
    });
    return count;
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
