#include "checker/faults.hpp"

#include <string>

#include "runtime/messages.hpp"
#include "scheduler/scheduler.hpp"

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

std::string nameOf(const Region& region) {
    if (region.name != nullptr) return "`" + std::string(region.name) + "`";
    return "the memory allocated at " + lineOf(region.allocatedAt);
}

std::string verbOf(const Access& access) {
    return access.kind == Access::Kind::Read ? "reads" : "writes";
}

// "reads element 7 of `tile`", counting in elements of the access's size.
std::string describe(const Access& access, const Region& region) {
    const long long offset = access.address - region.start;
    const auto size = static_cast<long long>(access.bytes);
    const std::string place = offset % size == 0 && size <= 16
                                  ? "element " + to_string(offset / size)
                                  : to_string(size) + " bytes at byte " + to_string(offset);
    return verbOf(access) + " " + place + " of " + nameOf(region);
}

}  // namespace

void outOfBounds(const Access& access, const Region& region) {
    const char* cure =
        isShared(region)
            ? "size the array for the block (for extern __shared__, the launch's third argument, "
              "in bytes), and check the index."
            : "guard the access with if (i < n), and check that the allocation is "
              "n * sizeof(element) bytes.";
    reportFault(currentLine(access.site),
                "out-of-bounds " + spaceOf(region) +
                    (access.kind == Access::Kind::Read ? " read" : " write"),
                {"It " + describe(access, region) + ", which holds " + to_string(region.bytes) +
                 " bytes (" + to_string(region.bytes / access.bytes) + " such elements)."},
                cure);
}

void badIndex(const char* arrayType, long long index, const void* site) {
    reportFault(
        lineOf(site), "out-of-bounds array index",
        {"Index " + to_string(index) + " is outside an array of type " + arrayType + "."},
        "check each index against its own dimension, and the array's size against the block's.");
}

void misaligned(const Access& access, const Region& region) {
    reportFault(currentLine(access.site), "misaligned access",
                {"It " + describe(access, region) +
                 ". A GPU needs the address to be a multiple of the size."},
                "cast to a wider type only at a multiple of its size, and handle the ends one "
                "element at a time.");
}

void uninitialised(const Access& access, const Region& region) {
    reportFault(
        currentLine(access.site), "read of uninitialised " + spaceOf(region) + " memory",
        {"It " + describe(access, region) + ", which nothing has written. New memory is not zero."},
        isShared(region)
            ? "have every element written first, also by threads past the end of the data, "
              "and call __syncthreads() before reading."
            : "set it first with cudaMemset or cudaMemcpy, and check that the copy "
              "succeeded and counted bytes, not elements.");
}

void writeToConstant(const Access& access, const Region& region) {
    reportFault(currentLine(access.site), "write to constant memory",
                {"It " + describe(access, region) + "."},
                "set it from the host with cudaMemcpyToSymbol, or make it __device__.");
}

void useAfterFree(const void* site, const Region& region) {
    reportFault(
        currentLine(site), "use after free",
        {"It uses " + nameOf(region) + ", which was freed at " + lineOf(region.freedAt) + "."},
        "call cudaFree only after the last kernel and copy that use the memory.");
}

void hostPointerInKernel(const Access& access) {
    if (reinterpret_cast<uintptr_t>(access.address) < (1 << 20)) {
        reportFault(currentLine(access.site), "null pointer used in a kernel",
                    {"It " + verbOf(access) + " through a null pointer."},
                    "check that cudaMalloc was called for this pointer, and that it succeeded.");
    }
    reportFault(currentLine(access.site), "host pointer used in a kernel",
                {"It " + verbOf(access) +
                 " memory that belongs to the CPU, which a GPU cannot reach. "
                 "(An index that is far out of bounds looks the same.)"},
                "allocate with cudaMalloc, copy with cudaMemcpy, and pass the device pointer to "
                "the kernel.");
}

void devicePointerOnHost(const Access& access, const Region& region) {
    reportFault(
        currentLine(access.site), "device pointer used on the host",
        {"Host code " + describe(access, region) + ", which is on the GPU."},
        region.name != nullptr
            ? "use cudaMemcpyToSymbol and cudaMemcpyFromSymbol."
            : "copy it with cudaMemcpy and use the copy, or allocate with cudaMallocManaged. If "
              "this function is meant to be a kernel, it lacks __global__.");
}

void race(const Access& access, const Region& region, const Party& earlier) {
    const bool sameBlock = earlier.block == running.block;
    const std::string atomics =
        "If several threads update one value, use an atomic such as atomicAdd.";
    reportFault(currentLine(access.site), "race on " + spaceOf(region) + " memory",
                {"It " + describe(access, region) + ".",
                 lineOf(earlier.site) + ": " + describeThread(earlier.block, earlier.thread) +
                     (earlier.wrote ? " writes" : " reads") + " the same place.",
                 "Nothing orders the two, so on a GPU either may come first."},
                sameBlock ? "put __syncthreads() between them. " + atomics
                          : "blocks cannot wait for each other, so use two launches or a separate "
                            "output array. " +
                                atomics);
}

void divergentBarrier(const Party& waiting, const Party& other) {
    running.thread = waiting.thread;
    const std::string who = describeThread(other.block, other.thread);
    reportFault(
        lineOf(waiting.site), "divergent barrier",
        {other.site != nullptr
             ? lineOf(other.site) + ": " + who + " waits at a different barrier."
             : "This thread waits here, but " + who + " skips the barrier and ends."},
        "every thread of a block must reach the same __syncthreads(): move it out of the if, "
        "and give all threads the same number of turns in a loop around it.");
}

}  // namespace primer::emulator::faults
