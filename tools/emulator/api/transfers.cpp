#include "api/transfers.hpp"

#include "model/fault.hpp"
#include "model/memory.hpp"
#include "model/variables.hpp"

namespace primer::emulator {
namespace {

constexpr const char* kPitchFix =
    "give the width and both pitches in bytes. A plain array's pitch is the size of one row.";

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
    if (const std::optional<Text> problem = whyTooSmall(*region, rows, box)) {
        refuse("The " + side + " " + *problem,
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

Copy copyOfRows(const Rows& to, const Rows& from, const Box& box) {
    const bool isOneRow = box.height == 1 && box.depth == 1;
    for (const size_t pitch : {to.pitch, from.pitch}) {
        if (box.isEmpty() || box.width <= pitch || (isOneRow && pitch == 0)) continue;
        refuse("The rows are " + std::to_string(box.width) + " bytes wide, but a pitch is only " +
                   std::to_string(pitch) + ".",
               kPitchFix, isOneRow ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue);
    }
    return {to, from, box};
}

Rows cornerOf(const cudaPitchedPtr& array, cudaPos corner, const Box& box) {
    requirePointer(array.ptr);
    require(box.depth <= 1 || corner.y + box.height <= array.ysize,
            "The extent is higher than the array's slices.",
            "give make_cudaPitchedPtr the number of rows in one slice.",
            cudaErrorInvalidPitchValue);
    require(box.width > array.pitch || corner.x + box.width <= array.pitch,
            "The rows run past the pitch.", kPitchFix);
    const size_t offset = (corner.z * array.ysize + corner.y) * array.pitch + corner.x;
    return rowsAt(static_cast<char*>(array.ptr) + offset, array.pitch, array.pitch * array.ysize);
}

Copy copyDescribedBy(const cudaMemcpy3DParms* parameters) {
    requirePointer(parameters);
    const cudaMemcpy3DParms& p = *parameters;
    if (p.srcArray != nullptr || p.dstArray != nullptr)
        stop("error: the emulator does not support 3D copies of a cudaArray\n");
    const Box box{p.extent.width, p.extent.height, p.extent.depth};
    if (box.isEmpty()) return {{nullptr}, {nullptr}, box};
    return copyOfRows(cornerOf(p.dstPtr, p.dstPos, box), cornerOf(p.srcPtr, p.srcPos, box), box);
}

std::optional<Text> whyTooSmall(const Region& region, const Rows& rows, const Box& box) {
    const __uint128_t span = __uint128_t{rows.slicePitch} * (box.depth - 1) +
                             __uint128_t{rows.pitch} * (box.height - 1) + box.width;
    const size_t bytes = span > SIZE_MAX ? SIZE_MAX : static_cast<size_t>(span);
    if (region.holds(rows.start, bytes)) return std::nullopt;
    return "is too small. The call covers " + std::to_string(bytes) + " bytes from byte " +
           std::to_string(rows.start - region.start) + " of " + region.title() + ", which holds " +
           std::to_string(region.bytes) + ".";
}

void requireLegal(const Call& call, const Copy& copy, cudaMemcpyKind kind) {
    if (copy.box.isEmpty()) return;
    require(kind <= cudaMemcpyDefault, "The direction is not a cudaMemcpyKind.",
            "check the order of the arguments.", cudaErrorInvalidMemcpyDirection);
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

void submitCopy(Call& call, const Copy& copy, cudaMemcpyKind kind, AsyncStream stream) {
    Stream& queue = call.stream(stream.value_or(nullptr));
    if (copy.box.isEmpty()) return;
    requireLegal(call, copy, kind);
    const Region* to = memory().find(copy.to.start);
    const Region* from = memory().find(copy.from.start);

    // The driver goes by where the memory really is, whatever direction the call gives.
    bool waits = to == nullptr || (isOnHost(to) && isOnHost(from));
    if (!stream.has_value()) {
        waits = !isOnDevice(to) || !isOnDevice(from);
        for (const Region* region : {to, from}) waits = waitIfElsewhere(call, region) || waits;
    }
    call.submit(queue, copy, waits ? Call::Then::Wait : Call::Then::Return);
}

void submitFill(Call& call, const Fill& fill, AsyncStream stream) {
    Stream& queue = call.stream(stream.value_or(nullptr));
    if (fill.box.isEmpty()) return;
    requireLegal(call, fill);
    const Region* to = memory().find(fill.to.start);
    const bool waits = !stream.has_value() && (!isOnDevice(to) || waitIfElsewhere(call, to));
    call.submit(queue, fill, waits ? Call::Then::Wait : Call::Then::Return);
}

}  // namespace primer::emulator
