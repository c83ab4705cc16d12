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

FaultId outOfBoundsIn(Space space, const Access& access) {
    if (space == Space::Shared)
        return access.writes() ? FaultId::SharedWriteOutOfBounds : FaultId::SharedReadOutOfBounds;
    if (space == Space::Constant)
        return access.writes() ? FaultId::ConstantWriteOutOfBounds
                               : FaultId::ConstantReadOutOfBounds;
    return access.writes() ? FaultId::GlobalWriteOutOfBounds : FaultId::GlobalReadOutOfBounds;
}

void reportWith(const Advice& advice, Fault fault) {
    fault.details.push_back(advice.cause);
    fault.fix = advice.fix;
    report(fault);
}

// An overflow that came before explains a wrong index.
void reportIndex(const Fault& fault, const Where& where) {
    where.overflow != nullptr ? reportWith(overflowAdvice(where.overflow), fault) : report(fault);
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
        outOfBoundsIn(region.space, access),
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
    if (isRowsPastEnd && where.overflow == nullptr) {
        reportWith(pitchAdvice(region), fault);
    } else {
        reportIndex(fault, where);
    }
}

void badIndex(const Hazard& hazard, const Where& where) {
    if (!isFirst(hazard.site)) return;
    reportIndex(
        {FaultId::IndexOutOfBounds,
         callersFrom(hazard.site),
         {"Index " + to_string(hazard.number) + " is outside an array of type " + hazard.name +
          "."},
         "check each index against its own dimension, and the array's size against the block's.",
         where.thread},
        where);
}

void localOverrun(const Hazard& hazard, const Where& where) {
    if (!isFirst(hazard.site)) return;
    reportIndex(
        {FaultId::LocalOutOfBounds,
         callersFrom(hazard.site),
         {"It uses byte " + to_string(hazard.number) + " of the thread's own `" + hazard.name +
          "`, which holds " + to_string(hazard.bytes) + " bytes."},
         "make the array large enough, and check the count that is passed with its pointer.",
         where.thread},
        where);
}

void misaligned(const Access& access, const Region& region, const Running& thread) {
    if (!isFirst(access.site)) return;
    report({FaultId::MisalignedAccess,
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
        isShared(region) ? FaultId::UninitialisedShared : FaultId::UninitialisedGlobal,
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

void unsetLocal(const Hazard& hazard, const Running& thread) {
    if (!isFirst(hazard.site)) return;
    report({FaultId::UninitialisedVariable,
            callersFrom(hazard.site),
            {"It uses `" + std::string(hazard.name) +
             "`, which has no value yet. A local variable does not start at zero."},
            "give it a first value where it is declared, such as 0 for a sum.",
            thread});
}

void absentLane(const Hazard& hazard, const Running& thread) {
    if (!isFirst(hazard.site)) return;
    report({FaultId::AbsentLane,
            callersFrom(hazard.site),
            {"It reads lane " + to_string(hazard.number) +
             ". The mask names that lane, but it has exited or does not exist, so the value is "
             "undefined."},
            "keep all 32 lanes running, and give those without data a neutral value, such as 0 "
            "for a sum. Or take the mask from __ballot_sync, and ignore lanes outside it.",
            thread});
}

void divisionByZero(const Hazard& hazard, const Running& thread) {
    if (!isFirst(hazard.site)) return;
    report({FaultId::DivisionByZero,
            callersFrom(hazard.site),
            {"A GPU does not stop here, but carries on with a meaningless value."},
            "test the divisor first.",
            thread});
}

void writeToConstant(const Access& access, const Region& region, const Running& thread) {
    if (!isFirst(access.site)) return;
    report({FaultId::WriteToConstant,
            callersFrom(access.site),
            {"It " + describe(access, region) + "."},
            "set it from the host with cudaMemcpyToSymbol, or make it __device__.",
            thread});
}

void useAfterFree(Site site, const Region& region, const Where& where) {
    if (!isFirst(site)) return;
    report({FaultId::UseAfterFree,
            callersFrom(site),
            {"It uses " + region.title() + ", which was freed at " + lineOf(region.freedAt) + "."},
            region.origin == Region::Origin::Heap
                ? "call free or delete only after the last use, by any thread."
                : "call cudaFree only after the last kernel and copy that use the memory.",
            where.thread});
}

void otherDevice(const Access& access, const Region& region, const Running& thread) {
    if (!isFirst(access.site)) return;
    report({FaultId::OtherDevice,
            callersFrom(access.site),
            {"It " + describe(access, region) + ", which is on device " + to_string(region.device) +
             ". The kernel runs on device " + to_string(thread.operation->stream.device) + "."},
            "select the right device with cudaSetDevice, copy the data with cudaMemcpyPeer, or "
            "call cudaDeviceEnablePeerAccess first.",
            thread});
}

void nullPointer(const Access& access, const Running& thread) {
    if (!isFirst(access.site)) return;
    report({FaultId::NullPointer,
            callersFrom(access.site),
            {"It " + verbOf(access) + " through a null pointer."},
            "check that cudaMalloc was called for this pointer, and that it succeeded.",
            thread});
}

void hostPointerInKernel(const Access& access, const Advice& advice, const Where& where) {
    reportWith(advice, {FaultId::HostPointerInKernel,
                        callersFrom(access.site),
                        {"It " + verbOf(access) +
                         " memory that belongs to the CPU, which a GPU cannot reach."},
                        {},
                        where.thread});
}

void farOutOfBounds(const Access& access, const Advice& advice, const Where& where) {
    reportWith(advice, {outOfBoundsIn(Space::Device, access),
                        callersFrom(access.site),
                        {"It " + verbOf(access) + " far outside every allocation."},
                        {},
                        where.thread});
}

void devicePointerOnHost(const Access& access, const Region& region) {
    if (!isFirst(access.site)) return;
    report({FaultId::DevicePointerOnHost,
            callersFrom(access.site),
            {"Host code " + describe(access, region) + ", which is on the GPU."},
            region.origin == Region::Origin::Variable
                ? "use cudaMemcpyToSymbol and cudaMemcpyFromSymbol."
                : "copy it with cudaMemcpy and use the copy, or allocate with cudaMallocManaged. "
                  "If this function is meant to be a kernel, it lacks __global__."});
}

}  // namespace primer::emulator::faults
