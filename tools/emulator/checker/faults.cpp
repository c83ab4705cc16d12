#include "checker/faults.hpp"

#include <set>
#include <string>
#include <tuple>

#include "model/lasting.hpp"

namespace primer::emulator::faults {
namespace {

using std::to_string;

// `does` is the start of a sentence about the access.
Advice wordsFor(FaultId kind, const Text& does, const Region& region, size_t bytes,
                const Where& where) {
    const Text isUnset = does + ", which nothing has written. New memory is not zero.";
    switch (kind) {
    case FaultId::MisalignedAccess:
        return {does + ". A GPU needs the address to be a multiple of the size.",
                "cast to a wider type only at a multiple of its size, and handle the ends one "
                "element at a time."};
    case FaultId::UninitialisedShared:
        return {isUnset,
                "have every element written first, also by threads past the end of the data, and "
                "call __syncthreads() before reading."};
    case FaultId::UninitialisedGlobal:
        return {isUnset, where.thread ? "set it first with cudaMemset or cudaMemcpy, and check "
                                        "that the copy succeeded and counted bytes, not elements."
                                      : "set it first. If a kernel should have, check that its "
                                        "launch has a thread for every element: round the number "
                                        "of blocks up."};
    case FaultId::MbarrierBeforeInit:
        return {"It uses a barrier in " + region.title() +
                    ", but nothing makes this thread wait until that has been initialised.",
                "have one thread call init (mbarrier.init), and put __syncthreads() between that "
                "and the barrier's first use."};
    case FaultId::WriteToConstant:
        return {does + ".", "set it from the host with cudaMemcpyToSymbol, or make it __device__."};
    case FaultId::UseAfterFree:
        return {
            "It uses " + region.title() + ", which was freed at " + lineOf(region.freedAt) + ".",
            region.origin == Region::Origin::Tensor
                ? "keep the tensor in a variable until the last launch that uses its pointer."
            : region.origin == Region::Origin::Heap
                ? "call free or delete only after the last use, by any thread."
                : "call cudaFree only after the last kernel and copy that use the memory."};
    case FaultId::OtherDevice:
        return {does + ", which is on device " + to_string(region.device) +
                    ". The kernel runs on device " +
                    to_string(where.thread.value_or(Running()).operation->stream.device) + ".",
                "select the right device with cudaSetDevice, copy the data with cudaMemcpyPeer, or "
                "call cudaDeviceEnablePeerAccess first."};
    case FaultId::DevicePointerOnHost:
        return {does + ", which is on the GPU.",
                region.origin == Region::Origin::Variable
                    ? "use cudaMemcpyToSymbol and cudaMemcpyFromSymbol."
                    : "copy it with cudaMemcpy and use the copy, or allocate with "
                      "cudaMallocManaged. If this function is meant to be a kernel, it lacks "
                      "__global__."};
    default:  // out of bounds
        return {does + ", which holds " + to_string(region.bytes) + " bytes (" +
                    to_string(region.bytes / bytes) +
                    (region.bytes / bytes == 1 ? " such element)." : " such elements)."),
                region.space == Space::Shared
                    ? "size the array for the block (for extern __shared__, the launch's third "
                      "argument, in bytes), and check the index."
                    : "guard the access with if (i < n), and check that the allocation is n * "
                      "sizeof(element) bytes."};
    }
}

std::pair<FaultId, Advice> wordsFor(const Hazard& hazard) {
    const std::string number = to_string(hazard.number);
    const std::string name = hazard.name;
    switch (hazard.kind) {
    case Hazard::Kind::IndexOutside:
        return {FaultId::IndexOutOfBounds,
                {"Index " + number + " is outside an array of type " + name + ".",
                 "check each index against its own dimension, and the array's size against the "
                 "block's."}};
    case Hazard::Kind::LocalOverrun:
        return {FaultId::LocalOutOfBounds,
                {"It uses byte " + number + " of the thread's own `" + name + "`, which holds " +
                     to_string(hazard.bytes) + " bytes.",
                 "make the array large enough, and check the count that is passed with its "
                 "pointer."}};
    case Hazard::Kind::UnsetLocal:
        return {FaultId::UninitialisedVariable,
                {"It uses `" + name +
                     "`, which has no value yet. A local variable does not start at zero.",
                 "give it a first value where it is declared, such as 0 for a sum."}};
    case Hazard::Kind::AbsentLane:
        return {FaultId::AbsentLane,
                {"It reads lane " + number +
                     ". The mask names that lane, but it has exited or does not exist, so the "
                     "value is undefined.",
                 "keep all 32 lanes running, and give those without data a neutral value, such as "
                 "0 for a sum. Or take the mask from __ballot_sync, and ignore lanes outside it."}};
    case Hazard::Kind::HalfOverflow:
        return {FaultId::HalfOverflow,
                {"The largest half is 65504, so the result here became infinity.",
                 "keep sums and other large values in float, and convert only the final result."}};
    default:
        return {FaultId::DivisionByZero,
                {"A GPU does not stop here, but carries on with a meaningless value.",
                 "test the divisor first."}};
    }
}

using Reported = std::set<std::tuple<Site, int, std::string_view>>;

}  // namespace

bool isFirst(Site site, int variant, std::string_view function) {
    return lasting<Reported>().insert({site, variant, function}).second;
}

void forgetReports() {
    lasting<Reported>().clear();
}

Text describe(const Access& access, const Region& region) {
    const long long offset = access.address - region.start;
    const auto size = static_cast<long long>(access.bytes);
    const std::string place = offset % size == 0 && size <= 16
                                  ? "element " + to_string(offset / size)
                                  : to_string(size) + " bytes at byte " + to_string(offset);
    return (access.writes() ? "writes " : "reads ") + place + " of " + region.title();
}

Fault Advice::addedTo(Fault fault) const {
    fault.details.push_back(cause);
    fault.fix = fix;
    return fault;
}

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

FaultId outOfBoundsIn(Space space, const Access& access) {
    if (space == Space::Shared)
        return access.writes() ? FaultId::SharedWriteOutOfBounds : FaultId::SharedReadOutOfBounds;
    if (space == Space::Constant)
        return access.writes() ? FaultId::ConstantWriteOutOfBounds
                               : FaultId::ConstantReadOutOfBounds;
    return access.writes() ? FaultId::GlobalWriteOutOfBounds : FaultId::GlobalReadOutOfBounds;
}

void reportAccess(FaultId kind, const Access& access, const Region& region, const Where& where) {
    if (!isFirst(access.site, static_cast<int>(kind))) return;
    const bool isOutside = kind == outOfBoundsIn(region.space, access);
    const bool isUnset =
        kind == FaultId::UninitialisedGlobal || kind == FaultId::UninitialisedShared;
    Access described = access;
    if (isUnset) described.kind = Access::Kind::Read;
    const Text does = (where.thread ? "It " : "Host code ") + describe(described, region);
    Fault fault = wordsFor(kind, does, region, access.bytes, where)
                      .addedTo({kind, callersFrom(access.site), {}, {}, where.thread});
    if (isUnset && access.kind == Access::Kind::Atomic)
        fault.details.emplace_back("An atomic operation starts from the value that is there.");

    // Ignoring a pitch leads into the padding. Taking it to count elements leads to the start of a
    // row that does not exist.
    const bool isInRow =
        region.pitch != 0 && region.offsetOf(access.address) % region.pitch < region.rowBytes;
    if (isOutside && access.isInAsyncProxy()) {
        fault.fix =
            region.space == Space::Shared
                ? "make the tile as large as the box, the byte count or the descriptor says."
                : "make the copy's byte count, or the tensor map's sizes and strides, fit the "
                  "allocation.";
    } else if (isOutside && where.overflow != nullptr) {
        fault = overflowAdvice(where.overflow).addedTo(fault);
    } else if (region.pitch != 0 && (isInRow ? isOutside : isUnset)) {
        fault = pitchAdvice(region).addedTo(fault);
    }
    report(fault);
}

void reportHazard(const Hazard& hazard, const Where& where) {
    if (!isFirst(hazard.site, static_cast<int>(hazard.kind))) return;
    const auto [kind, words] = wordsFor(hazard);
    const Fault fault = words.addedTo({kind, callersFrom(hazard.site), {}, {}, where.thread});
    const bool isIndex = kind == FaultId::IndexOutOfBounds || kind == FaultId::LocalOutOfBounds;
    report(isIndex && where.overflow != nullptr ? overflowAdvice(where.overflow).addedTo(fault)
                                                : fault);
}

}  // namespace primer::emulator::faults
