#include <algorithm>
#include <type_traits>

#include "engine/actions.hpp"
#include "engine/actions/memory_options.hpp"
#include "engine/locate.hpp"

namespace primer::emulator {

void notePoll(const Step& step, const Request& request) {
    const auto wordAt = [](const char* at) { return *reinterpret_cast<const uint32_t*>(at); };
    Fingerprint fingerprint;
    const size_t bytes = request.access.bytes;
    forEachLane(request.lanes, [&](unsigned lane) {
        const char* address = request.addresses[lane];
        fingerprint.add(reinterpret_cast<uint64_t>(address));
        for (size_t at = 0; at < bytes; at += bytes < 4 ? 1 : 4)
            fingerprint.add(bytes < 4 ? address[at] : wordAt(address + at));
        if (request.values != nullptr)
            fingerprint.add(wordAt(request.values + lane * request.valueStride));
    });
    const Region* region = request.regionOf(firstLane(request.lanes));
    Cluster& cluster = step.warp->block.cluster;
    cluster.pollsHostMemory = region != nullptr && region->isVisibleToHost();
    step.warp->polled(fingerprint.value);
    cluster.pollsMemory = true;
}

namespace actions {
namespace {

// The register that holds a T.
template <typename T>
using WordFor = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <typename T>
WordFor<T> extended(T value) {
    return static_cast<WordFor<T>>(value);  // NOLINT(bugprone-signed-char-misuse): by its sign
}

// A vector's elements for every lane. 32 bytes is the longest that a pattern allows.
using LaneBytes = PerLane<std::array<char, 32>>;

int64_t offsetOf(const Step& step) {
    const ptx::Instruction& access = *step.instruction;
    return access.offset + (access.arrayStart != nullptr ? *access.arrayStart : 0);
}

// The lanes whose addresses are of their own local memory, or of the kernel's arguments.
Lanes privateLanes(const Step& step, StateSpace space, const uint64_t* addresses, size_t bytes) {
    if (space != StateSpace::Generic) return space == StateSpace::Local ? step.lanes : 0;
    Lanes lanes = 0;
    forEachLane(step.lanes, [&](unsigned lane) {
        const uint64_t address = addresses[lane] + offsetOf(step);
        lanes |= Lanes{isInLocalWindow(address) || isInArguments(step, address, bytes)} << lane;
    });
    return lanes;
}

bool mayBeLocal(StateSpace space) {
    return space == StateSpace::Generic || space == StateSpace::Local;
}

uint64_t genericAddress(const Step& step, const uint64_t* addresses, unsigned lane) {
    const bool isLocal = MemoryOptions::in(step).space == StateSpace::Local;
    return addresses[lane] + offsetOf(step) + (isLocal ? kLocalWindow : 0);
}

// The lanes usually use the same words of local memory. Then this is the first of those.
inline PerLane<uint32_t>* commonLocalWord(const Step& step, const uint64_t* addresses,
                                          size_t bytes) {
    const unsigned first = firstLane(step.lanes);
    const uint64_t address = genericAddress(step, addresses, first);
    if (!isInLocalWindow(address) || address % 4 != 0) return nullptr;
    Lanes differing = 0;
    for (unsigned lane = 0; lane < kLanes; ++lane)
        differing |= Lanes{addresses[lane] != addresses[first]} << lane;
    if ((differing & step.lanes) != 0) return nullptr;
    return &step.warp->local.wordAt(localOffset(step, first, address, bytes));
}

inline Request requestOf(const Step& step, Access::Kind kind, size_t bytes) {
    const MemoryOptions options = MemoryOptions::in(step);
    Request request = requestFor(step, step.lanes, bytes, kind, options.manner);
    request.access.scope = options.scope;
    return request;
}

// For any addresses, a lane at a time.
template <typename T>
__attribute__((noinline)) void loadEachLane(const Step& step, const uint64_t* addresses) {
    const MemoryOptions options = MemoryOptions::in(step);
    const size_t bytes = sizeof(T) * options.length;
    const Lanes own = privateLanes(step, options.space, addresses, bytes);
    Request request = requestOf(step, Access::Kind::Read, bytes);
    LaneBytes copies;
    forEachLane(own, [&](unsigned lane) {
        readBytes(step, lane, genericAddress(step, addresses, lane), copies[lane].data(), bytes);
    });
    request.lanes &= ~own;
    if (request.lanes != 0) {
        locate(step, request, options.space, addresses, offsetOf(step));
        if (options.isPoll) notePoll(step, request);
    }
    forEachLane(step.lanes, [&](unsigned lane) {
        const char* from = hasLane(own, lane) ? copies[lane].data() : request.addresses[lane];
        for (size_t i = 0; i < options.length; ++i)
            step.values<WordFor<T>>(i)[lane] = extended(reinterpret_cast<const T*>(from)[i]);
    });
    if (options.acquires) fenceLanes(step.lanes, options.scope);
}

// Moves a vector's elements between registers and memory. The address is read first, since a load
// may overwrite it.
template <typename T, size_t length, bool isLoad>
void moveElements(const Step& step, const Placement& placement) {
    std::array<WordFor<T>*, length> registers;
    for (size_t i = 0; i < length; ++i) registers[i] = step.values<WordFor<T>>(isLoad ? i : i + 1);
    const auto move = [&](unsigned lane) {
        T* elements = placement.at<T>(lane);
#pragma GCC unroll 4
        for (size_t i = 0; i < length; ++i) {
            if (isLoad) registers[i][lane] = extended(elements[i]);
            if (!isLoad) elements[i] = static_cast<T>(registers[i][lane]);
        }
    };
    if (step.lanes != kAllLanes) return forEachLane(step.lanes, move);
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < kLanes; ++lane) move(lane);
}

template <typename T, bool isLoad>
void transfer(const Step& step, const Placement& placement, size_t length) {
    if (length == 4) return moveElements<T, 4, isLoad>(step, placement);
    if (length == 2) return moveElements<T, 2, isLoad>(step, placement);
    const bool isDense = placement.stride == sizeof(T) && sizeof(T) == sizeof(WordFor<T>);
    if (!isDense && (!isLoad || placement.stride != 0))
        return moveElements<T, 1, isLoad>(step, placement);
    WordFor<T>* values = step.values<WordFor<T>>(isLoad ? 0 : 1);
#pragma GCC unroll 2
    for (const unsigned lane : {0U, kHalfWarp}) {
        T* half = placement.at<T>(lane);
        if (isDense) __builtin_prefetch(half + 8 * kLanes);  // a later warp usually goes there
        if (!isLoad) copyLanes<kHalfWarp * sizeof(*values)>(half, values + lane);
        if (isLoad && isDense) copyLanes<kHalfWarp * sizeof(*values)>(values + lane, half);
        if (isLoad && !isDense) std::fill_n(values + lane, kHalfWarp, extended(*half));
    }
}

template <typename T>
void loadAs(Step& step) {
    const MemoryOptions options = MemoryOptions::in(step);
    const uint64_t* addresses = step.values<uint64_t>(options.length);
    const size_t bytes = sizeof(T) * options.length;
    if (sizeof(T) == 4 && mayBeLocal(options.space)) {
        if (const auto* word = commonLocalWord(step, addresses, bytes)) {
            for (size_t i = 0; i < options.length; ++i) step.write(i, word[i]);
            return;
        }
    }
    if (options.isPoll || options.space == StateSpace::Local)
        return loadEachLane<T>(step, addresses);
    const Placement placement(step, step.lanes, options.space, addresses, offsetOf(step), bytes);
    if (!placement.isValid) return loadEachLane<T>(step, addresses);
    if (step.warp->isWatched()) {
        Request request = requestOf(step, Access::Kind::Read, bytes);
        placement.announce(step, request);
    }
    transfer<T, true>(step, placement, options.length);
}

// `packed` is room for a vector's elements, side by side.
Request storeRequestOf(const Step& step, size_t elementBytes, LaneBytes& packed) {
    const size_t length = MemoryOptions::in(step).length;
    Request request = requestOf(step, Access::Kind::Write, elementBytes * length);
    request.values = length > 1 ? packed[0].data() : step.values<char>(1);
    request.valueStride = length > 1 ? sizeof(packed[0]) : std::max<size_t>(elementBytes, 4);
    for (size_t i = 0; length > 1 && i < length; ++i) {
        forEachLane(step.lanes, [&](unsigned lane) {
            // The next element overwrites what is too much.
            const uint64_t bits = step.bits(i + 1, lane);
            std::memcpy(&packed[lane][i * elementBytes], &bits, sizeof(bits));
        });
    }
    return request;
}

__attribute__((noinline)) void storeEachLane(const Step& step, size_t elementBytes) {
    const StateSpace space = MemoryOptions::in(step).space;
    const uint64_t* addresses = step.values<uint64_t>(0);
    LaneBytes packed;
    Request request = storeRequestOf(step, elementBytes, packed);
    const auto valueOf = [&](unsigned lane) { return request.values + lane * request.valueStride; };
    const Lanes own = privateLanes(step, space, addresses, SIZE_MAX);
    forEachLane(own, [&](unsigned lane) {
        writeBytes(step, lane, genericAddress(step, addresses, lane), valueOf(lane),
                   request.access.bytes);
    });
    request.lanes &= ~own;
    if (request.lanes != 0) locate(step, request, space, addresses, offsetOf(step));
    forEachLane(request.lanes, [&](unsigned lane) {
        std::memcpy(request.addresses[lane], valueOf(lane), request.access.bytes);
    });
}

template <typename T>
void storeAs(Step& step) {
    const MemoryOptions options = MemoryOptions::in(step);
    const uint64_t* addresses = step.values<uint64_t>(0);
    const size_t bytes = sizeof(T) * options.length;
    if (sizeof(T) == 4 && mayBeLocal(options.space)) {
        if (auto* word = commonLocalWord(step, addresses, bytes)) {
            for (size_t i = 0; i < options.length; ++i)
                blend(word[i].data(), step.values(i + 1), step.lanes);
            return;
        }
    }
    if (options.space == StateSpace::Local) return storeEachLane(step, sizeof(T));
    if (options.releases) fenceLanes(step.lanes, options.scope);
    const Placement placement(step, step.lanes, options.space, addresses, offsetOf(step), bytes);
    if (!placement.isValid) return storeEachLane(step, sizeof(T));
    if (step.warp->isWatched()) {
        LaneBytes packed;
        Request request = storeRequestOf(step, sizeof(T), packed);
        placement.announce(step, request);
    }
    transfer<T, false>(step, placement, options.length);
}

template <uint64_t distance>
void moveAddress(Step& step) {
    const uint64_t* addresses = step.values<uint64_t>(1);
    PerLane<uint64_t> moved;
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < kLanes; ++lane) moved[lane] = addresses[lane] + distance;
    step.write(0, moved);
}

}  // namespace

ptx::Action load(const ptx::Opcode& opcode) {
    const ptx::Type type = opcode.types[0];
    const ptx::Run run = type.bits == 32   ? vectorised<loadAs<uint32_t>>()
                         : type.bits == 64 ? vectorised<loadAs<uint64_t>>()
                         : type.bits == 16
                             ? (type.isSigned() ? loadAs<int16_t> : vectorised<loadAs<uint16_t>>())
                             : (type.isSigned() ? loadAs<int8_t> : loadAs<uint8_t>);
    return {run, MemoryOptions::of(opcode)};
}

// It is in the launch's prologue, so it need not be quick.
void loadArgument(Step& step) {
    const ptx::Type type = step.opcode().types[0];
    const char* bytes = step.warp->block.launch.grid.arguments.data() + step.instruction->offset;
    for (size_t i = 0; i < step.instruction->destinations; ++i) {
        uint64_t value = 0;
        std::memcpy(&value, bytes + i * type.bytes(), type.bytes());
        const uint64_t sign = type.isSigned() ? uint64_t{1} << (type.bits - 1) : 0;
        forEachLane(step.lanes, [&](unsigned lane) { step.set(i, lane, (value ^ sign) - sign); });
    }
}

ptx::Action store(const ptx::Opcode& opcode) {
    const unsigned bits = opcode.types[0].bits;
    const ptx::Run run = bits == 32   ? vectorised<storeAs<uint32_t>>()
                         : bits == 64 ? vectorised<storeAs<uint64_t>>()
                         : bits == 16 ? storeAs<uint16_t>
                                      : storeAs<uint8_t>;
    return {run, MemoryOptions::of(opcode)};
}

ptx::Action convertAddress(const ptx::Opcode& opcode) {
    const StateSpace space = stateSpaceOf(opcode);
    const bool isTo = opcode.has("to");
    if (space == StateSpace::Shared)
        return isTo ? vectorised<moveAddress<-kSharedWindow>>()
                    : vectorised<moveAddress<kSharedWindow>>();
    if (space == StateSpace::Local)
        return isTo ? moveAddress<-kLocalWindow> : moveAddress<kLocalWindow>;
    return vectorised<moveAddress<0>>();
}

void testAddressSpace(Step& step) {
    forEachLane(step.lanes, [&](unsigned lane) {
        const uint64_t address = step.bits(1, lane);
        const Region* region = windowAt(step.warp->block, StateSpace::Global, address).region;
        const char* space = isInSharedWindow(address)                               ? "shared"
                            : isInLocalWindow(address)                              ? "local"
                            : region != nullptr && region->space == Space::Constant ? "const"
                                                                                    : "global";
        const std::string& asked = step.opcode().modifiers[0];
        const bool isRemote = isInSharedWindow(address) && ownerIn(address) != 0;
        step.set(0, lane, isRemote ? asked == "shared::cluster" : asked.rfind(space, 0) == 0);
    });
}

void mapAddress(Step& step) {
    forEachLane(step.lanes, [&](unsigned lane) {
        step.set(0, lane, addressInBlock(step.warp->block, step.bits(1, lane), step.bits(2, lane)));
    });
}

void rankOfAddress(Step& step) {
    forEachLane(step.lanes, [&](unsigned lane) {
        const uint64_t owner = ownerIn(step.bits(1, lane));
        step.set(0, lane, owner == 0 ? step.warp->block.rank : owner - 1);
    });
}

void doNothing(Step& /*step*/) {}

}  // namespace actions
}  // namespace primer::emulator
