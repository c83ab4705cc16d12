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

bool mayBeLocal(StateSpace space) {
    return space == StateSpace::Generic || space == StateSpace::Local;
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
}

__attribute__((noinline)) void tellOfAccess(const Request& request) {
    notify(&WarpObserver::accessed, request);
}

template <typename T>
void gather(const Step& step, const Request& request, Stride stride, size_t element) {
    using Word = WordFor<T>;
    const auto at = [&](unsigned lane) {
        return reinterpret_cast<const T*>(request.addresses[lane]) + element;
    };
    Word* __restrict to = step.values<Word>(element);
    if (step.lanes != kAllLanes) {
        forEachLane(step.lanes, [&](unsigned lane) { to[lane] = *at(lane); });
    } else if (stride.isRegular && stride.bytes == 0) {
        std::fill_n(to, kHalfWarp, *at(0));
        std::fill_n(to + kHalfWarp, kHalfWarp, *at(kHalfWarp));
    } else if (stride.isRegular && stride.bytes == sizeof(T) && sizeof(T) == sizeof(Word)) {
        copyLanes<kHalfWarp * sizeof(Word)>(to, at(0));
        copyLanes<kHalfWarp * sizeof(Word)>(to + kHalfWarp, at(kHalfWarp));
    } else {
#pragma GCC unroll 32
        for (unsigned lane = 0; lane < kLanes; ++lane) to[lane] = *at(lane);
    }
}

template <typename T>
void loadAs(Step& step) {
    const MemoryOptions options = MemoryOptions::in(step);
    const uint64_t* addresses = step.values<uint64_t>(options.length);
    Request request;
    beginRequest(step, request, Access::Kind::Read, sizeof(T));
    if (sizeof(T) == 4 && mayBeLocal(options.space)) {
        if (const auto* word = commonLocalWord(step, addresses, request.access.bytes)) {
            for (size_t i = 0; i < options.length; ++i) step.write(i, word[i]);
            return;
        }
    }
    LaneBytes copies;
    Stride stride;
    if (options.isPoll || options.space == StateSpace::Local ||
        !locateQuickly(step, request, options.space, addresses, step.instruction->offset, stride)) {
        locateLoad(step, request, addresses, copies);
        stride = {};
    } else if (isObserved()) {
        tellOfAccess(request);
    }
    for (size_t i = 0; i < options.length; ++i) gather<T>(step, request, stride, i);
    if (options.acquires) fenceLanes(step.lanes, options.scope);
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
    if (sizeof(T) == 4 && mayBeLocal(options.space)) {
        if (auto* word = commonLocalWord(step, addresses, request.access.bytes)) {
            for (size_t i = 0; i < options.length; ++i)
                blend(word[i].data(), step.values(i + 1), step.lanes);
            return;
        }
    }
    if (options.releases) fenceLanes(step.lanes, options.scope);

    Stride stride;
    const bool isLocated =
        options.space != StateSpace::Local &&
        locateQuickly(step, request, options.space, addresses, step.instruction->offset, stride);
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
        if (isLocated && stride.isRegular && stride.bytes == sizeof(T) &&
            sizeof(T) == sizeof(*from)) {
            copyLanes<kHalfWarp * sizeof(*from)>(request.addresses[0], from);
            copyLanes<kHalfWarp * sizeof(*from)>(request.addresses[kHalfWarp], from + kHalfWarp);
        } else {
            forEachLane(request.lanes, [&](unsigned lane) {
                reinterpret_cast<T*>(request.addresses[lane])[i] = static_cast<T>(from[lane]);
            });
        }
    }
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
                            : isInArguments(step, address, 1)                       ? "param"
                            : region != nullptr && region->space == Space::Constant ? "const"
                                                                                    : "global";
        step.set(0, lane, step.opcode().modifiers[0].rfind(space, 0) == 0);
    });
}

void doNothing(Step& /*step*/) {}

}  // namespace actions
}  // namespace primer::emulator
