#include "engine/actions.hpp"
#include "engine/actions/memory_options.hpp"
#include "engine/arithmetic/actions.hpp"
#include "engine/arithmetic/floats.hpp"
#include "engine/locate.hpp"

namespace primer::emulator::actions {
namespace {

using scalar::Modifiers;

// The new value, from the old one and the operand. Null stands for a sum of floats, or for cas.
using Update = uint64_t (*)(uint64_t old, uint64_t operand);

uint64_t increment(uint64_t old, uint64_t limit) {
    return old >= limit ? 0 : old + 1;
}

uint64_t decrement(uint64_t old, uint64_t limit) {
    return old == 0 || old > limit ? limit : old - 1;
}

uint64_t exchange(uint64_t /*old*/, uint64_t operand) {
    return operand;
}

// Only global memory can be in use on another core, or by the host.
template <typename T, typename Change>
T changeAtomically(T* address, bool isContended, Change change) {
    T old = *address;
    if (!isContended) return std::exchange(*address, change(old));
    while (!__atomic_compare_exchange_n(address, &old, change(old), true, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
        continue;
    return old;
}

// atom gives the old value, and red does not. The lanes take their turns in order.
template <typename T>
void updateAs(Step& step, Atomic kind, Update update) {
    const MemoryOptions options = MemoryOptions::in(step);
    const size_t first = step.instruction->destinations;
    Request request = requestFor(step, step.lanes, sizeof(T), Access::Kind::Atomic,
                                 Access::Manner::Plain, step.values(first + 1), sizeof(Held<T>));
    request.access.atomic = kind;
    request.access.scope = options.scope;
    const uint64_t* addresses = step.values<uint64_t>(first);
    if (isInLocalWindow(addresses[firstLane(step.lanes)])) {
        failLanes(step.lanes, cudaErrorInvalidAddressSpace,
                  {FaultId::NotGlobalAddress,
                   {},
                   {"It uses an atomic on a local variable, which a GPU cannot do."},
                   "use plain arithmetic, since no other thread sees a local variable. To share a "
                   "value, put it in shared or global memory."});
    }
    if (options.releases) fenceLanes(step.lanes, options.scope);
    locate(step, request, options.space, addresses, step.instruction->offset);

    const ptx::Type type = step.opcode().types[0];
    // With the top bit flipped, signed numbers have the order of unsigned ones.
    const T flip = type.isSigned() && kind == Atomic::Extreme ? T{1} << (8 * sizeof(T) - 1) : 0;
    const bool isFloat = type.isFloat();
    Modifiers modifiers = isFloat ? Modifiers::of(step.opcode()) : Modifiers{};
    const bool isSingle = type.name == "f32";
    const auto hasCompany = [&](unsigned lane) {
        return step.warp->block.launch.isParallel || request.regionOf(lane)->isVisibleToHost();
    };
    PerLane<uint64_t> olds;
    bool hasChanged = false;
    forEachLane(step.lanes, [&](unsigned lane) {
        const bool isGlobal =
            options.space != StateSpace::Shared && !isInSharedWindow(addresses[lane]);
        const auto operand = static_cast<T>(step.bits(first + 1, lane));
        modifiers.flushes = isSingle && isGlobal;
        T* address = reinterpret_cast<T*>(request.addresses[lane]);
        olds[lane] = changeAtomically(address, isGlobal && hasCompany(lane), [&](T old) {
            const T result = update != nullptr ? update(old ^ flip, operand ^ flip) ^ flip
                             : isFloat         ? scalar::sumOf(modifiers, old, operand, isGlobal)
                             : old == operand  ? step.bits(first + 2, lane)
                                               : old;
            hasChanged = hasChanged || result != old;
            return result;
        });
        if (modifiers.result != scalar::Number::Half || !isObserved()) return;
        const double terms[] = {decode(modifiers.result, olds[lane]),
                                decode(modifiers.result, operand)};
        noteResult(step, lane, modifiers.result, *address, terms, 2);
    });
    if (first > 0) {
        hasChanged ? step.warp->block.sawProgress() : notePoll(step, request);
        forEachLane(step.lanes, [&](unsigned lane) { step.set(0, lane, olds[lane]); });
    }
    if (options.acquires) fenceLanes(step.lanes, options.scope);
}

template <Atomic kind, Update update = nullptr>
void runAtomic(Step& step) {
    const unsigned bits = step.opcode().types[0].bits;
    (bits == 32   ? updateAs<uint32_t>
     : bits == 64 ? updateAs<uint64_t>
                  : updateAs<uint16_t>)(step, kind, update);
}

}  // namespace

ptx::Action atomic(const ptx::Opcode& opcode) {
    constexpr std::pair<const char*, ptx::Run> kUpdates[] = {
        {"add", runAtomic<Atomic::Accumulate, scalar::wrappingAdd<uint64_t>>},
        {"inc", runAtomic<Atomic::Accumulate, increment>},
        {"dec", runAtomic<Atomic::Accumulate, decrement>},
        {"xor", runAtomic<Atomic::Accumulate, scalar::bitXor<uint64_t>>},
        {"and", runAtomic<Atomic::Conditional, scalar::bitAnd<uint64_t>>},
        {"or", runAtomic<Atomic::Conditional, scalar::bitOr<uint64_t>>},
        {"cas", runAtomic<Atomic::Conditional>},
        {"min", runAtomic<Atomic::Extreme, scalar::smaller<uint64_t>>},
        {"max", runAtomic<Atomic::Extreme, scalar::larger<uint64_t>>},
        {"exch", runAtomic<Atomic::Exchange, exchange>}};
    ptx::Run run = runAtomic<Atomic::Accumulate>;
    for (const auto& [name, ofIntegers] : kUpdates) {
        if (opcode.has(name) && !opcode.types[0].isFloat()) run = ofIntegers;
    }
    return {run, MemoryOptions::of(opcode)};
}

void proxyFence(Step& step) {
    notify(&WarpObserver::proxyFenced, step.lanes,
           stateSpaceOf(step.opcode()) != StateSpace::Shared, !step.opcode().has("global"));
}

void memoryFence(Step& step) {
    fenceLanes(step.lanes, step.opcode().has("cta") ? Scope::Block : Scope::Device);
}

}  // namespace primer::emulator::actions
