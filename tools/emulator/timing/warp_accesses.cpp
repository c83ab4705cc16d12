// What a sampled warp's loads, stores and atomics cost.
#include "model/card.hpp"
#include "timing/costs.hpp"
#include "timing/warp_sample.hpp"

namespace primer::emulator {
namespace {

constexpr unsigned kSectorsPerLine = 4;
constexpr Cycles kMissLatency{card::kL2Latency, card::kDramLatency};

uintptr_t addressOf(const Request& request, unsigned lane) {
    return reinterpret_cast<uintptr_t>(request.addresses[lane]);
}

unsigned lastLane(Lanes lanes) {
    return kLanes - 1 - __builtin_clz(lanes);
}

unsigned passesOf(const Request& request) {
    return kLanes / lanesServedTogether(request) + bankConflictsOf(request);
}

// The most lanes that use one place, where `placeOf` gives an address's place.
template <typename PlaceOf>
unsigned largestCrowd(const Request& request, PlaceOf placeOf) {
    std::map<uintptr_t, unsigned> crowds;
    unsigned largest = 0;
    forEachLane(request.lanes, [&](unsigned lane) {
        largest = std::max(largest, ++crowds[placeOf(addressOf(request, lane))]);
    });
    return largest;
}

// In nanoseconds. L2 has a rate for sectors, and a lower one for the lines that they lie in.
double timeInL2(double lines, double sectors, bool isStore) {
    return kSectorBytes *
           std::max(sectors / (isStore ? card::kL2StoreRate : card::kL2LoadRate),
                    lines / (isStore ? card::kL2ScatteredStoreRate : card::kL2ScatteredLoadRate));
}

// In nanoseconds, for lines that lie at random among so many bytes. L2 holds only some of them.
double timeAtRandomInDram(double lines, double amongBytes, bool isStore) {
    return std::max(0.0, 1 - card::kL2HeldBytes / amongBytes) * lines * kSectorBytes /
           (isStore ? card::kDramScatteredStoreRate : card::kDramScatteredLoadRate);
}

}  // namespace

void WarpSample::useL1(double cycles, Cycles latency) {
    total[kL1Cycles] += cycles;
    end_.waitFor(start_ + latency + Cycles{cycles - 1});
}

// nvcc does not load a value twice, and it joins neighbouring loads from shared memory into one.
bool WarpSample::isLeftOutByCompiler(const Request& request, bool isShared) {
    const Access& access = request.access;
    if (access.writes()) ++stores_[isShared];
    if (access.writes() || access.manner != Access::Manner::Plain) return false;
    const uintptr_t first = addressOf(request, firstLane(request.lanes));
    const uintptr_t piece = isShared ? first / 16 * 16 : first;
    uintptr_t key = piece * 0x9e3779b97f4a7c15;
    bool isAligned = true;
    forEachLane(request.lanes, [&](unsigned lane) {
        key += (addressOf(request, lane) - first + 1) * (2 * lane + 1) << 20;
        isAligned = isAligned && (addressOf(request, lane) - first) % 16 == 0;
    });
    const unsigned bytes = ((1U << std::min<size_t>(access.bytes, 16)) - 1) << (first - piece);
    HeldLoad& held = heldLoads_[(key ^ key >> 57) % heldLoads_.size()];
    if (held.key != key || held.stores != stores_[isShared]) held = {key, stores_[isShared]};
    const unsigned before = std::exchange(held.bytes, held.bytes | bytes);
    const bool isRepeat = (bytes & ~before) == 0;
    if (!isRepeat && (before == 0 || !isAligned || !isShared)) return false;
    total[kIssueSlots] -= 1;
    total.clock = total.clock + Cycles{-1};
    // A load of 16 bytes takes at least two passes, and the first of four words has paid for one.
    useL1(isRepeat ? 0 : card::kPassCycles * static_cast<double>(access.bytes) / 12,
          {card::kSharedLatency});
    return true;
}

void WarpSample::accessed(const Request& request) {
    if (instruction_ == nullptr || price_->pipe == kTensorCycles) return;
    const Access& access = request.access;
    if (access.manner == Access::Manner::Barrier) {
        Cycles& arrival = block_.mbarrierArrivals[access.address];
        if (!access.writes()) return stallUntil(arrival);
        arrival.waitFor(total.clock +
                        (instruction_->opcode->has("expect_tx") ? kMissLatency : Cycles{}));
        return arrival.waitFor(copiesEnd_);
    }
    const Region* region = request.regionOf(firstLane(request.lanes));
    const bool isShared = region == nullptr || region->space == Space::Shared;
    if (!isShared && region->space == Space::Constant) {
        // An instruction can name a constant as one of its operands.
        if (!instruction_->operands.back().isRegister()) return void(total[kIssueSlots] -= 1);
        return useL1(card::kConstantCycles * (countLanes(request.lanes) - collisionsOf(request)),
                     {card::kSharedLatency});
    }
    if (price_->role != Price::Role::Bulk && isLeftOutByCompiler(request, isShared)) return;
    // A load cannot be moved before a store, which might have changed its value.
    if (price_->role == Price::Role::Load) start_.waitFor(lastStores_[isShared]);
    if (price_->role == Price::Role::Store) lastStores_[isShared].waitFor(start_);
    isShared ? accessShared(request) : accessGlobal(request, *region);
    if (access.manner == Access::Manner::Async) copiesEnd_.waitFor(end_);
}

// The same word of all 32 lanes lies in one line. Lanes that index differently use other lines.
void WarpSample::accessLocal(const Step& step) {
    const uint64_t* addresses = step.values<uint64_t>(instruction_->destinations);
    Request request;
    request.lanes = step.lanes;
    forEachLane(step.lanes, [&](unsigned lane) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        request.addresses[lane] = reinterpret_cast<char*>(addresses[lane]);
    });
    const double lines = countLanes(step.lanes) - collisionsOf(request);
    const double words = step.opcode().vectorLength() * (step.opcode().types[0].isWide() ? 2 : 1);
    const double sectors = words * std::max<double>(lines, kSectorsPerLine);
    const Placing& placing = block_.placing;
    const double residentBytes = placing.localBytes * placing.residentWarps() * kLanes;
    const double misses = std::max(0.0, 1 - placing.l1Bytes / residentBytes);
    // Stores always go on to L2.
    const bool isStore = instruction_->destinations == 0;
    total[kL2Nanoseconds] += (isStore ? 1 : misses) * timeInL2(words * lines, sectors, isStore);
    total[kLocalBytes] += (isStore ? 1 : misses) * sectors * kSectorBytes;
    if (lines > kLanes / 2.0)
        total[kDramNanoseconds] +=
            timeAtRandomInDram(words * lines, residentBytes * placing.multiprocessors, isStore);
    start_.waitFor(lastStores_[0]);
    if (isStore) lastStores_[0] = start_;
    useL1(words * std::max(card::kPassCycles, lines * card::kLineCycles),
          {misses > 0.5 ? card::kL2Latency : card::kL1Latency});
}

void WarpSample::accessShared(const Request& request) {
    if (price_->role == Price::Role::Bulk)
        return useL1(static_cast<double>(request.access.bytes * countLanes(request.lanes)) /
                         (kBanks * kBankBytes),
                     {});
    if (request.access.kind != Access::Kind::Atomic)
        return useL1(card::kPassCycles * passesOf(request), {card::kSharedLatency});
    const unsigned passes =
        largestCrowd(request, [](uintptr_t address) { return address / kBankBytes % kBanks; });
    const ptx::Opcode& opcode = *instruction_->opcode;
    if (opcode.types[0].isFloat() || opcode.types[0].isWide()) {  // nvcc makes a loop of these
        const unsigned tries = largestCrowd(request, [](uintptr_t address) { return address; });
        useL1(card::kAtomicLoopCycles * passes, {card::kAtomicLoopLatency * tries});
        return stallUntil(end_);
    }
    // To add 1, the hardware counts the lanes that share an address.
    const ptx::Operand& value = instruction_->operands.back();
    const bool counts = opcode.has("add") && !value.isRegister() &&
                        *reinterpret_cast<const uint32_t*>(value.in(nullptr)) == 1;
    useL1(card::kPassCycles * (counts ? passesOf(request) : passes), {card::kSharedLatency});
}

// Warps run side by side. So a sector is still in L1 unless all of them, together, have since asked
// for more than L1 holds. The same goes for L2, and all the warps of the card.
// A small table stays in L1, where any earlier wave of blocks has left it.
unsigned WarpSample::missesIn(uintptr_t line, unsigned sectors, bool isInTable) {
    const Placing& placing = block_.placing;
    if (isInTable && placing.mostBlocks > placing.residentBlocks) return 0;
    const auto now = static_cast<float>(total[kRequestedBytes] + 1);
    std::array<float, kSectorsPerLine>& lastLoads = block_.lastLoads[line];
    unsigned misses = 0;
    forEachLane(sectors, [&](unsigned sector) {
        const float then = std::exchange(lastLoads[sector], now);
        const double since = isInTable ? 0 : std::abs(now - then) * placing.residentWarps();
        if (then == 0 || since > placing.l1Bytes) ++misses;
        if (then != 0 && since * placing.multiprocessors > card::kL2HeldBytes)
            total[kDramNanoseconds] += kSectorBytes / card::kDramRate;
    });
    return misses;
}

void WarpSample::accessGlobal(const Request& request, const Region& region) {
    const Access& access = request.access;
    PerLane<Sector> found;
    const unsigned count = findSectors(request, found);
    std::sort(found.begin(), found.begin() + count,
              [](Sector a, Sector b) { return a.number < b.number; });
    const uintptr_t low = found[0].number * kSectorBytes;
    const uintptr_t high = (found[count - 1].number + 1) * kSectorBytes;
    block_.extents[{access.site, &region}].cover(low, high, region, access.writes());
    if (price_->role == Price::Role::Bulk) {  // it moves whole lines, and passes L1 by
        const auto bytes = static_cast<double>(access.bytes * countLanes(request.lanes));
        total[access.writes() ? kStoredBytes : kLoadedBytes] += bytes;
        total[kL2Nanoseconds] += timeInL2(0, bytes / kSectorBytes, access.writes());
        return;
    }

    // Addresses that the data chooses lie anywhere between the lowest and the highest.
    const unsigned first = firstLane(request.lanes);
    const unsigned last = lastLane(request.lanes);
    const auto distance = [&](unsigned a, unsigned b) {
        return addressOf(request, a) - addressOf(request, b);
    };
    const bool isRandom = count > kLanes / 2 && hasLane(request.lanes, first + 1) &&
                          hasLane(request.lanes, last - 1) &&
                          distance(first + 1, first) != distance(last, last - 1);
    const bool usesL1 = !access.writes() && (access.manner == Access::Manner::Async
                                                 ? !instruction_->opcode->has("cg")
                                                 : access.manner != Access::Manner::Volatile &&
                                                       access.manner != Access::Manner::Strong);
    const bool isInTable = usesL1 && static_cast<double>(isRandom ? high - low : region.bytes) <
                                         block_.placing.l1Bytes / 2;
    double lines = 0;
    double missedLines = 0;
    double missedSectors = 0;
    for (unsigned i = 0; i < count; ++lines) {
        const uintptr_t line = found[i].number / kSectorsPerLine;
        unsigned sectors = 0;
        for (; i < count && found[i].number / kSectorsPerLine == line; ++i)
            sectors |= 1U << found[i].number % kSectorsPerLine;
        const unsigned misses = usesL1 ? missesIn(line, sectors, isInTable) : countLanes(sectors);
        missedLines += misses > 0 ? 1 : 0;
        missedSectors += misses;
    }
    useL1(std::max(card::kPassCycles * passesOf(request), card::kLineCycles * lines),
          missedSectors > 0 ? kMissLatency : Cycles{card::kL1Latency});
    if (usesL1 && !isInTable) total[kRequestedBytes] += count * kSectorBytes;
    if (access.kind == Access::Kind::Atomic) {
        queueAtomics(request);
    } else {
        total[kL2Nanoseconds] += timeInL2(missedLines, missedSectors, access.writes());
    }
    // DRAM moves two sectors at a time.
    const double bytes = kSectorBytes * std::max(missedSectors, 2 * missedLines);
    total[access.writes() ? kStoredBytes : kLoadedBytes] += bytes;
    if (region.space == Space::Pinned) {
        total[kDramNanoseconds] += bytes / card::kPinnedInRate;
    } else if (isRandom) {
        total[kDramNanoseconds] +=
            timeAtRandomInDram(missedLines, static_cast<double>(high - low), access.writes());
    }
}

// Atomics that lie close together join one queue. One turn there serves the different words of a
// sector. If it can see that all lanes update one integer, nvcc combines their values first.
void WarpSample::queueAtomics(const Request& request) {
    const bool isFloat = instruction_->opcode->types[0].isFloat();
    const bool isCombined =
        !isFloat && !instruction_->operands[instruction_->destinations].isRegister();
    std::map<uintptr_t, unsigned> updates;
    forEachLane(isCombined ? request.lanes & -request.lanes : request.lanes,
                [&](unsigned lane) { ++updates[addressOf(request, lane)]; });
    std::map<uintptr_t, unsigned> turns;
    for (const auto& [address, count] : updates)
        turns[address / kSectorBytes] = std::max(turns[address / kSectorBytes], count);
    std::map<uintptr_t, std::pair<unsigned, unsigned>> queues;  // all turns, and one sector's most
    for (const auto& [sector, count] : turns) {
        auto& [all, most] =
            queues[sector * kSectorBytes / static_cast<uintptr_t>(card::kAtomicQueueBytes)];
        all += count;
        most = std::max(most, count);
    }
    for (const auto& [queue, counts] : queues) {
        const double time = std::max(counts.first * card::kAtomicNanoseconds,
                                     isFloat ? counts.second * card::kFloatAtomicNanoseconds : 0);
        block_.atomicQueues[queue] += time;
        total[kAtomicNanoseconds] += time;
        total[kL2Nanoseconds] += counts.first * card::kSpreadAtomicNanoseconds;
    }
}

}  // namespace primer::emulator
