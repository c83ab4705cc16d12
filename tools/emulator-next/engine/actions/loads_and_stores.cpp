#include <type_traits>

#include "engine/actions/memory.hpp"
#include "engine/actions/memory_options.hpp"
#include "engine/locate.hpp"

namespace primer::emulator {

void notePoll(const Step& step, const Request& request) {
    Fingerprint fingerprint;
    forEachLane(request.lanes, [&](unsigned lane) {
        fingerprint.add(reinterpret_cast<uint64_t>(request.addresses[lane]));
        for (size_t at = 0; at < request.access.bytes; ++at)
            fingerprint.add(request.addresses[lane][at]);
        if (request.values != nullptr)
            fingerprint.add(
                *reinterpret_cast<const uint32_t*>(request.values + lane * request.valueStride));
    });
    const Region* region = request.regionOf(firstLane(request.lanes));
    step.warp->block.pollsHostMemory = region != nullptr && region->isVisibleToHost();
    step.warp->polled(fingerprint.value);
}

namespace actions {
namespace {

// The register that holds a T.
template <typename T>
using WordFor = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

// A vector's elements for every lane. 32 bytes is the longest that a pattern allows.
using LaneBytes = PerLane<std::array<char, 32>>;

// The lanes whose addresses are of their own local memory, or of the kernel's arguments.
Lanes privateLanes(const Step& step, StateSpace space, const uint64_t* addresses, size_t bytes) {
    if (space != StateSpace::Generic) return space == StateSpace::Local ? step.lanes : 0;
    Lanes lanes = 0;
    forEachLane(step.lanes, [&](unsigned lane) {
        const uint64_t address = addresses[lane] + step.instruction->offset;
        lanes |= Lanes{isInLocalWindow(address) || isInArguments(step, address, bytes)} << lane;
    });
    return lanes;
}

uint64_t genericAddress(const Step& step, const uint64_t* addresses, unsigned lane) {
    const bool isLocal = MemoryOptions::in(step).space == StateSpace::Local;
    return addresses[lane] + step.instruction->offset + (isLocal ? kLocalWindow : 0);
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

void beginRequest(const Step& step, Request& request, Access::Kind kind, size_t elementBytes) {
    const MemoryOptions options = MemoryOptions::in(step);
    request.access = {nullptr,      elementBytes * options.length,
                      kind,         options.manner,
                      step.site(),  Atomic::Exchange,
                      options.scope};
    request.lanes = step.lanes;
    request.values = nullptr;
}

// Points the request at copies of the private lanes' bytes.
__attribute__((noinline)) void locateLoad(const Step& step, Request& request,
                                          const uint64_t* addresses, LaneBytes& copies) {
    const MemoryOptions options = MemoryOptions::in(step);
    const Lanes own = privateLanes(step, options.space, addresses, request.access.bytes);
    forEachLane(own, [&](unsigned lane) {
        readBytes(step, lane, genericAddress(step, addresses, lane), copies[lane].data(),
                  request.access.bytes);
    });
    request.lanes &= ~own;
    if (request.lanes != 0) {
        locate(step, request, options.space, addresses, step.instruction->offset);
        if (options.isPoll) notePoll(step, request);
    }
    forEachLane(own, [&](unsigned lane) { request.addresses[lane] = copies[lane].data(); });
    request.pattern = Request::Pattern::Scattered;
}

__attribute__((noinline)) void tellOfAccess(const Request& request) {
    notify(&WarpObserver::accessed, request);
}

template <typename T>
void gather(const Step& step, const Request& request, size_t element) {
    const auto valueOf = [&](unsigned lane) {
        return static_cast<WordFor<T>>(
            reinterpret_cast<const T*>(request.addresses[lane])[element]);
    };
    auto* __restrict to = step.values<WordFor<T>>(element);
    if (step.lanes != kAllLanes) {
        forEachLane(step.lanes, [&](unsigned lane) { to[lane] = valueOf(lane); });
    } else if (request.pattern == Request::Pattern::Same) {
        std::fill_n(to, kLanes, valueOf(0));
    } else if (request.pattern == Request::Pattern::Consecutive &&
               request.access.bytes == sizeof(T)) {
        const T* __restrict from = reinterpret_cast<const T*>(request.addresses[0]);
        // NOLINTNEXTLINE(bugprone-signed-char-misuse)
        for (unsigned lane = 0; lane < kLanes; ++lane) to[lane] = from[lane];
    } else {
        for (unsigned lane = 0; lane < kLanes; ++lane) to[lane] = valueOf(lane);
    }
}

template <typename T>
void loadAs(Step& step) {
    const MemoryOptions options = MemoryOptions::in(step);
    const uint64_t* addresses = step.values<uint64_t>(options.length);
    Request request;
    beginRequest(step, request, Access::Kind::Read, sizeof(T));
    if constexpr (sizeof(T) == 4) {
        if (const auto* word = commonLocalWord(step, addresses, request.access.bytes)) {
            for (size_t i = 0; i < options.length; ++i) step.write(i, word[i]);
            return;
        }
    }
    LaneBytes copies;
    if (options.isPoll || options.space == StateSpace::Local ||
        !locateQuickly(step, request, options.space, addresses, step.instruction->offset)) {
        locateLoad(step, request, addresses, copies);
    } else if (isObserved()) {
        tellOfAccess(request);
    }
    for (size_t i = 0; i < options.length; ++i) gather<T>(step, request, i);
    if (options.acquires) fenceLanes(step.lanes, options.scope);
}

template <typename T>
void loadArgumentAs(Step& step) {
    const char* bytes = step.warp->block.launch.grid.arguments.data() + step.instruction->offset;
    for (size_t i = 0; i < step.instruction->destinations; ++i) {
        T value;
        std::memcpy(&value, bytes + i * sizeof(T), sizeof(T));
        PerLane<WordFor<T>> values;
        values.fill(value);
        step.write(i, values);
    }
}

__attribute__((noinline)) void packValues(const Step& step, size_t elementBytes,
                                          LaneBytes& packed) {
    for (size_t i = 0; i + 1 < step.operandCount(); ++i) {
        forEachLane(step.lanes, [&](unsigned lane) {
            const uint64_t bits = step.bits(i + 1, lane);
            // The next element overwrites what is too much.
            elementBytes == 8 ? std::memcpy(&packed[lane][i * 8], &bits, 8)
                              : std::memcpy(&packed[lane][i * elementBytes], &bits, 4);
        });
    }
}

// Stores for the private lanes, and leaves the others in the request.
__attribute__((noinline)) void locateStore(const Step& step, Request& request,
                                           const uint64_t* addresses) {
    const StateSpace space = MemoryOptions::in(step).space;
    const Lanes own = privateLanes(step, space, addresses, SIZE_MAX);
    forEachLane(own, [&](unsigned lane) {
        writeBytes(step, lane, genericAddress(step, addresses, lane),
                   request.values + lane * request.valueStride, request.access.bytes);
    });
    request.lanes &= ~own;
    if (request.lanes != 0) locate(step, request, space, addresses, step.instruction->offset);
}

template <typename T>
void storeAs(Step& step) {
    const MemoryOptions options = MemoryOptions::in(step);
    const uint64_t* addresses = step.values<uint64_t>(0);
    Request request;
    beginRequest(step, request, Access::Kind::Write, sizeof(T));
    if constexpr (sizeof(T) == 4) {
        if (auto* word = commonLocalWord(step, addresses, request.access.bytes)) {
            for (size_t i = 0; i < options.length; ++i)
                blend(word[i].data(), step.values(i + 1), step.lanes);
            return;
        }
    }
    if (options.releases) fenceLanes(step.lanes, options.scope);

    const bool isLocated =
        options.space != StateSpace::Local &&
        locateQuickly(step, request, options.space, addresses, step.instruction->offset);
    LaneBytes packed;
    if (!isLocated || isObserved()) {
        const bool isVector = options.length > 1;
        if (isVector) packValues(step, sizeof(T), packed);
        request.values = isVector ? packed[0].data() : step.values<char>(1);
        request.valueStride = isVector ? sizeof(packed[0]) : sizeof(WordFor<T>);
        isLocated ? tellOfAccess(request) : locateStore(step, request, addresses);
    }
    for (size_t i = 0; i < options.length; ++i) {
        const auto* __restrict from = step.values<WordFor<T>>(i + 1);
        if (request.lanes == kAllLanes && request.pattern == Request::Pattern::Consecutive &&
            options.length == 1) {
            T* __restrict to = reinterpret_cast<T*>(request.addresses[0]);
            for (unsigned lane = 0; lane < kLanes; ++lane) to[lane] = static_cast<T>(from[lane]);
        } else {
            forEachLane(request.lanes, [&](unsigned lane) {
                reinterpret_cast<T*>(request.addresses[lane])[i] = static_cast<T>(from[lane]);
            });
        }
    }
}

template <uint64_t distance>
void moveAddress(Step& step) {
    PerLane<uint64_t> moved;
    for (unsigned lane = 0; lane < kLanes; ++lane)
        moved[lane] = step.values<uint64_t>(1)[lane] + distance;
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

ptx::Action loadArgument(const ptx::Opcode& opcode) {
    const ptx::Type type = opcode.types[0];
    return type.bits == 32   ? vectorised<loadArgumentAs<uint32_t>>()
           : type.bits == 64 ? vectorised<loadArgumentAs<uint64_t>>()
           : type.bits == 16
               ? (type.isSigned() ? loadArgumentAs<int16_t> : loadArgumentAs<uint16_t>)
               : (type.isSigned() ? loadArgumentAs<int8_t> : loadArgumentAs<uint8_t>);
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
        return isTo ? moveAddress<-kSharedWindow> : moveAddress<kSharedWindow>;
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
                            : isInArguments(step, address, 1)                       ? "param"
                            : region != nullptr && region->space == Space::Constant ? "const"
                                                                                    : "global";
        step.set(0, lane, step.opcode().modifiers[0].rfind(space, 0) == 0);
    });
}

void doNothing(Step& /*step*/) {}

}  // namespace actions
}  // namespace primer::emulator
