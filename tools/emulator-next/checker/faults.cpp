#include "checker/faults.hpp"

#include <string>

#include "checker/phrases.hpp"
#include "model/fault.hpp"

namespace primer::emulator::faults {
namespace {

using std::to_string;

bool isShared(const Region& region) {
    return region.space == Space::Shared;
}

std::string spaceOf(const Region& region) {
    if (region.space == Space::Constant) return "constant";
    return isShared(region) ? "shared" : "global";
}

void reportWith(const Advice& advice, Fault fault) {
    fault.details.push_back(advice.cause);
    fault.fix = advice.fix;
    report(fault);
}

}  // namespace

Advice overflowAdvice(Site overflow) {
    return {"Before that, this thread's int arithmetic overflowed at " + lineOf(overflow) + ".",
            "work the index out in 64 bits. Cast an operand to size_t or long long before the "
            "multiplication, and not the result after it."};
}

Advice pitchAdvice(const Region& region) {
    return {"Its rows are " + to_string(region.rowBytes) + " bytes wide, but lie " +
                to_string(region.pitch) + " bytes apart. That distance is the pitch.",
            "find each row as (T*)((char*)base + row * pitch). The pitch counts bytes."};
}

void outOfBounds(const Access& access, const Region& region, const Where& where) {
    if (!isFirst(access.site)) return;
    const Fault fault{
        "out-of-bounds " + spaceOf(region) + (access.writes() ? " write" : " read"),
        callersFrom(access.site),
        {"It " + describe(access, region) + ", which holds " + to_string(region.bytes) +
         " bytes (" + to_string(region.bytes / access.bytes) + " such elements)."},
        isShared(region) ? "size the array for the block (for extern __shared__, the launch's "
                           "third argument, in bytes), and check the index."
                         : "guard the access with if (i < n), and check that the allocation is "
                           "n * sizeof(element) bytes.",
        where.thread};
    // A pitch that is taken to count elements leads to the start of a row that does not exist.
    const bool isRowsPastEnd =
        region.pitch != 0 && region.offsetOf(access.address) % region.pitch < region.rowBytes;
    if (where.overflow != nullptr) {
        reportWith(overflowAdvice(where.overflow), fault);
    } else if (isRowsPastEnd) {
        reportWith(pitchAdvice(region), fault);
    } else {
        report(fault);
    }
}

void badIndex(const char* arrayType, long long index, Site site, const Where& where) {
    if (!isFirst(site)) return;
    const Fault fault{
        "out-of-bounds array index",
        callersFrom(site),
        {"Index " + to_string(index) + " is outside an array of type " + arrayType + "."},
        "check each index against its own dimension, and the array's size against the block's.",
        where.thread};
    where.overflow != nullptr ? reportWith(overflowAdvice(where.overflow), fault) : report(fault);
}

void misaligned(const Access& access, const Region& region, const Running& thread) {
    if (!isFirst(access.site)) return;
    report({"misaligned access",
            callersFrom(access.site),
            {"It " + describe(access, region) +
             ". A GPU needs the address to be a multiple of the size."},
            "cast to a wider type only at a multiple of its size, and handle the ends one element "
            "at a time.",
            thread});
}

void uninitialised(const Access& access, const Region& region, const Where& where) {
    if (!isFirst(access.site)) return;
    Access read = access;
    read.kind = Access::Kind::Read;
    Fault fault{
        "read of uninitialised " + spaceOf(region) + " memory",
        callersFrom(access.site),
        {(where.thread ? "It " : "Host code ") + describe(read, region) +
         ", which nothing has written. New memory is not zero."},
        isShared(region) ? "have every element written first, also by threads past the end of the "
                           "data, and call __syncthreads() before reading."
        : where.thread   ? "set it first with cudaMemset or cudaMemcpy, and check that the copy "
                           "succeeded and counted bytes, not elements."
                         : "set it first. If a kernel should have, check that its launch has a "
                           "thread for every element: round the number of blocks up.",
        where.thread};
    if (access.kind == Access::Kind::Atomic)
        fault.details.emplace_back("An atomic operation starts from the value that is there.");
    const bool isPadding =
        region.pitch != 0 && region.offsetOf(access.address) % region.pitch >= region.rowBytes;
    isPadding ? reportWith(pitchAdvice(region), fault) : report(fault);
}

void unsetLocal(const char* name, Site site, const Running& thread) {
    if (!isFirst(site)) return;
    report({"use of an uninitialised variable",
            callersFrom(site),
            {"It uses `" + std::string(name) +
             "`, which has no value yet. A local variable does not start at zero."},
            "give it a first value where it is declared, such as 0 for a sum.",
            thread});
}

void absentLane(unsigned lane, Site site, const Running& thread) {
    if (!isFirst(site)) return;
    report({"shuffle from an absent lane",
            callersFrom(site),
            {"It reads lane " + to_string(lane) +
             ". The mask names that lane, but it has exited or does not exist, so the value is "
             "undefined."},
            "keep all 32 lanes running, and give those without data a neutral value, such as 0 "
            "for a sum. Or take the mask from __ballot_sync, and ignore lanes outside it.",
            thread});
}

void writeToConstant(const Access& access, const Region& region, const Running& thread) {
    if (!isFirst(access.site)) return;
    report({"write to constant memory",
            callersFrom(access.site),
            {"It " + describe(access, region) + "."},
            "set it from the host with cudaMemcpyToSymbol, or make it __device__.",
            thread});
}

void useAfterFree(Site site, const Region& region, const Where& where) {
    if (!isFirst(site)) return;
    report({"use after free",
            callersFrom(site),
            {"It uses " + region.title() + ", which was freed at " + lineOf(region.freedAt) + "."},
            region.origin == Region::Origin::Heap
                ? "call free or delete only after the last use, by any thread."
                : "call cudaFree only after the last kernel and copy that use the memory.",
            where.thread});
}

void otherDevice(const Access& access, const Region& region, const Running& thread) {
    if (!isFirst(access.site)) return;
    report({"memory of another device",
            callersFrom(access.site),
            {"It " + describe(access, region) + ", which is on device " + to_string(region.device) +
             ". The kernel runs on device " + to_string(thread.operation->stream.device) + "."},
            "select the right device with cudaSetDevice, copy the data with cudaMemcpyPeer, or "
            "call cudaDeviceEnablePeerAccess first.",
            thread});
}

void tooMuchShared(size_t staticBytes, const Running& thread) {
    if (!isFirst(thread.operation->caller.site)) return;
    report({"too much shared memory",
            callersFrom(thread.operation->caller.site),
            {"The kernel and the functions that it calls use " + to_string(staticBytes) +
             " bytes of static shared memory, and the launch adds " +
             to_string(thread.grid->dynamicSharedBytes) + ". The limit is " +
             to_string(thread.grid->sharedLimit) + ", so a GPU would not run it."},
            "keep the two within 48 KiB together, or raise this kernel's limit with "
            "cudaFuncSetAttribute.",
            thread});
}

void nullPointer(const Access& access, const Running& thread) {
    if (!isFirst(access.site)) return;
    report({"null pointer used in a kernel",
            callersFrom(access.site),
            {"It " + verbOf(access) + " through a null pointer."},
            "check that cudaMalloc was called for this pointer, and that it succeeded.",
            thread});
}

void hostPointerInKernel(const Access& access, const Advice& advice, const Where& where) {
    reportWith(advice, {"host pointer used in a kernel",
                        callersFrom(access.site),
                        {"It " + verbOf(access) +
                         " memory that belongs to the CPU, which a GPU cannot reach."},
                        {},
                        where.thread});
}

void farOutOfBounds(const Access& access, const Advice& advice, const Where& where) {
    reportWith(advice,
               {access.writes() ? "out-of-bounds global write" : "out-of-bounds global read",
                callersFrom(access.site),
                {"It " + verbOf(access) + " far outside every allocation."},
                {},
                where.thread});
}

void devicePointerOnHost(const Access& access, const Region& region) {
    if (!isFirst(access.site)) return;
    report({"device pointer used on the host",
            callersFrom(access.site),
            {"Host code " + describe(access, region) + ", which is on the GPU."},
            region.name != nullptr
                ? "use cudaMemcpyToSymbol and cudaMemcpyFromSymbol."
                : "copy it with cudaMemcpy and use the copy, or allocate with cudaMallocManaged. "
                  "If this function is meant to be a kernel, it lacks __global__."});
}

void race(const Access& access, const Region& region, const Running& thread, const Party& earlier,
          bool launchSignals) {
    if (!isFirst(access.site)) return;
    // A barrier cannot come between two threads that run one store.
    const bool isOneStore = access.site == earlier.site && access.writes() && earlier.wrote;
    const bool isOneTile = isOneStore && access.manner == Access::Manner::Tile;
    const std::string order =
        isOneTile
            ? "both warps store their fragments in one tile, so give each warp a tile of its own."
        : isOneStore
            ? "both run the same store, so give each an element of its own: check the index."
        : earlier.block == thread.block ? "put __syncthreads() between them."
        : thread.grid->isCooperative
            ? "put grid.sync() between them."
            : "blocks cannot wait for each other, so use two launches or a separate output array.";
    report({"race on " + spaceOf(region) + " memory",
            callersFrom(access.site),
            {"It " + describe(access, region) + ".",
             lineOf(earlier.site) + ": " +
                 describeThread(*thread.grid, earlier.block, earlier.thread) +
                 (earlier.wrote ? " writes" : " reads") + " the same place.",
             "Nothing orders the two, so on a GPU either may come first."},
            order +
                (isOneTile
                     ? ""
                     : " If several threads update one value, use an atomic such as atomicAdd.") +
                (launchSignals ? " If a flag or a lock hands the data over, write the data, call "
                                 "__threadfence(), and only then set the flag or unlock."
                               : ""),
            thread});
}

void narrowScope(const Access& atomic, const Region& region, const Running& thread,
                 const Party& earlier) {
    if (!isFirst(atomic.site)) return;
    report({"race on global memory",
            callersFrom(atomic.site),
            {"With an atomic, it " + describe(atomic, region) + ".",
             lineOf(earlier.site) + ": " +
                 describeThread(*thread.grid, earlier.block, earlier.thread) +
                 " updates the same place.",
             "They are in different blocks, and at least one of them is atomic only within its "
             "block."},
            "use the device's scope for both: atomicAdd in place of atomicAdd_block.",
            thread});
}

void divergentBarrier(const Party& waiting, const Party& other, const Running& current) {
    if (!isFirst(waiting.site)) return;
    const std::string who = describeThread(*current.grid, other.block, other.thread);
    report({"divergent barrier",
            {waiting.site},
            {other.site != nullptr
                 ? lineOf(other.site) + ": " + who + " waits at a different barrier."
                 : Text("This thread waits here, but " + who + " skips the barrier and ends.")},
            "every thread of a block must reach the same __syncthreads(): move it out of the if, "
            "and give all threads the same number of iterations of a loop around it.",
            current.inThread(waiting.thread)});
}

}  // namespace primer::emulator::faults
