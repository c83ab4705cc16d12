#include "api/transfers.hpp"

#include <algorithm>

#include "model/memory.hpp"
#include "model/variables.hpp"

namespace primer::emulator {
namespace {

[[noreturn]] void refuse(Text cause, Text fix) {
    throw Refusal{cudaErrorInvalidValue, std::move(cause), std::move(fix)};
}

size_t spanOf(const Rows& rows, const Box& box) {
    const __uint128_t bytes = __uint128_t{rows.slicePitch} * (box.depth - 1) +
                              __uint128_t{rows.pitch} * (box.height - 1) + box.width;
    return static_cast<size_t>(std::min<__uint128_t>(bytes, SIZE_MAX));
}

// `side` is "source" or "destination". Null for ordinary host memory.
const Region* requireUsable(const Call& call, const Rows& rows, const Box& box,
                            const std::string& side) {
    if (rows.start == nullptr) {
        refuse("The " + side + " is a null pointer.",
               "check that its memory was allocated, and that the allocation succeeded.");
    }
    const Region* region = memory().find(rows.start);
    if (region == nullptr) return nullptr;
    if (!region->isLive()) {
        notify(&Observer::usedFreedMemory, *region, call.caller.site);
        refuse("The " + side + " was freed at " + lineOf(region->freedAt) + ".",
               "free memory only after its last use.");
    }
    if (region->origin == Region::Origin::Heap) {
        refuse("The " + side + " comes from malloc in a kernel, so only kernels can use it.",
               "have a kernel copy it to memory from cudaMalloc.");
    }
    if (!region->holds(rows.start, spanOf(rows, box))) {
        refuse("The " + side + " is too small. The call covers " +
                   std::to_string(spanOf(rows, box)) + " bytes from byte " +
                   std::to_string(rows.start - region->start) + " of " + region->title() +
                   ", which holds " + std::to_string(region->bytes) + ".",
               "give the allocation and this call the same size: elements * sizeof(element).");
    }
    return region;
}

[[noreturn]] void refuseHostPointer(const void* pointer, const std::string& side,
                                    bool otherSideIsCudas) {
    if (const Region* variable = variableWithHostSide(pointer)) {
        refuse("In host code, the name " + variable->title() +
                   " is a symbol, and does not give the variable's address on the device.",
               "use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or get the address from "
               "cudaGetSymbolAddress.");
    }
    refuse("The " + side + " must be on the device here, but it is ordinary host memory.",
           otherSideIsCudas ? "the direction is wrong, or the pointers are swapped. The "
                              "destination comes first, then the source."
                            : "pass the pointer that cudaMalloc gave, not its address or the "
                              "host's array.");
}

bool isOnDevice(const Region* region) {
    return region != nullptr && !region->isVisibleToHost();
}

bool isOnHost(const Region* region) {
    return region == nullptr || region->space == Space::Pinned;
}

// A blocking call on another device's memory takes its turn there too. Waiting is a simple way to
// say so, and accuses no correct program.
bool waitIfElsewhere(const Call& call, const Region* region) {
    const bool isElsewhere = isOnDevice(region) && region->origin != Region::Origin::Variable &&
                             region->device != call.device.number;
    if (isElsewhere) Call::waitForAllOn(Call::deviceNumbered(region->device));
    return isElsewhere;
}

}  // namespace

void requireLegal(const Call& call, const Copy& copy, cudaMemcpyKind kind) {
    if (copy.box.isEmpty()) return;
    if (kind > cudaMemcpyDefault) {
        throw Refusal{cudaErrorInvalidMemcpyDirection, "The direction is not a cudaMemcpyKind.",
                      "check the order of the arguments."};
    }
    const Region* to = requireUsable(call, copy.to, copy.box, "destination");
    const Region* from = requireUsable(call, copy.from, copy.box, "source");
    const bool isWithin = kind == cudaMemcpyDeviceToDevice;
    if (to == nullptr && (isWithin || kind == cudaMemcpyHostToDevice))
        refuseHostPointer(copy.to.start, "destination", from != nullptr);
    if (from == nullptr && (isWithin || kind == cudaMemcpyDeviceToHost))
        refuseHostPointer(copy.from.start, "source", to != nullptr);
}

void requireLegal(const Call& call, const Fill& fill) {
    if (fill.box.isEmpty()) return;
    require(fill.box.height == 1 || fill.box.width <= fill.to.pitch,
            "The rows are wider than the pitch.", "give both in bytes.");
    if (requireUsable(call, fill.to, fill.box, "destination") == nullptr)
        refuseHostPointer(fill.to.start, "destination", false);
}

void submitCopy(Call& call, const Copy& copy, cudaMemcpyKind kind, Timing timing,
                cudaStream_t stream) {
    Stream& queue = call.stream(stream);
    if (copy.box.isEmpty()) return;
    requireLegal(call, copy, kind);
    const Region* to = memory().find(copy.to.start);
    const Region* from = memory().find(copy.from.start);

    // The driver goes by where the memory really is, whatever direction the call gives.
    bool waits = to == nullptr || (isOnHost(to) && isOnHost(from));
    if (timing == Timing::Blocking) {
        waits = !isOnDevice(to) || !isOnDevice(from);
        for (const Region* region : {to, from}) waits = waitIfElsewhere(call, region) || waits;
    }
    call.submit(queue, copy, waits ? Call::Then::Wait : Call::Then::Return);
}

void submitFill(Call& call, const Fill& fill, Timing timing, cudaStream_t stream) {
    Stream& queue = call.stream(stream);
    if (fill.box.isEmpty()) return;
    requireLegal(call, fill);
    const Region* to = memory().find(fill.to.start);
    const bool waits = timing == Timing::Blocking && (!isOnDevice(to) || waitIfElsewhere(call, to));
    call.submit(queue, fill, waits ? Call::Then::Wait : Call::Then::Return);
}

}  // namespace primer::emulator
