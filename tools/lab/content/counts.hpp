// What the emulator counts, and a case can set limits on.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "lab/content/text.hpp"

namespace primer::lab {

// Those of one run. One that was not counted is empty, so that it cannot pass for 0.
struct Counts {
    using Member = std::optional<double> Counts::*;

    std::optional<double> launches;
    std::optional<double> threads;
    std::optional<double> globalBytesRead;
    std::optional<double> globalBytesWritten;
    std::optional<double> globalAtomics;
    std::optional<double> sharedAccesses;
    std::optional<double> unfreedAllocations;
    std::optional<double> globalLoadSectors;
    std::optional<double> globalStoreSectors;
    std::optional<double> sharedBankConflicts;
    std::optional<double> bytesCopiedToHost;
    std::optional<double> bytesCopiedToDevice;
    std::optional<double> managedBytes;
    std::optional<double> missedBarriers;
    std::optional<double> allocatedBytes;
    std::optional<double> tensorCoreProducts;
    std::optional<double> streams;
    std::optional<double> overlappingCopies;
    std::optional<double> overlappingCopiesToDevice;
    std::optional<double> overlappingCopiesToHost;
    std::optional<double> undestroyedStreamsAndEvents;
    std::optional<double> eventWaits;
    std::optional<double> unfinishedOperations;
    std::optional<double> busiestThreadDataPercent;
    std::optional<double> busiestThreadAccessPercent;
    std::optional<double> busiestBlockAccessPercent;
};

struct Count {
    const char* name;  // its key in lab.json and in a run's report
    Counts::Member member;
    bool needsProfile;
    const char* description;
    const char* whyTooMany;  // empty where there is no usual reason
    const char* whyTooFew;
    const char* busiest = nullptr;  // "thread" or "block", for a percentage that falls to one

    bool isShareOfWork() const { return busiest != nullptr; }
    std::string diagnosis(bool isTooMany) const {
        if (isShareOfWork()) return "one-" + std::string(busiest) + "-does-too-much";
        return (isTooMany ? "too-many-" : "too-few-") + replaced(name, "_", "-");
    }
};

constexpr const char* kWhyOneThreadIsBusy =
    "a few threads loop over the data while the others are idle, or every thread repeats the same "
    "work. Give each thread a small part of its own.";
constexpr const char* kWhyNothingOverlaps =
    "each copy waits for the kernels, or they wait for it. Use cudaMemcpyAsync on pinned memory, "
    "in several streams, and wait only at the end.";

inline constexpr std::array<Count, 26> kCounts{{
    {"launches", &Counts::launches, false, "kernel launches",
     "one launch can handle many elements at once.", ""},
    {"threads", &Counts::threads, false, "threads in the largest launch",
     "the grid is larger than the handout allows.",
     "a few threads do all the work in a loop. Launch enough to share it out."},
    {"global_bytes_read", &Counts::globalBytesRead, false, "bytes read from global memory",
     "several threads each fetch the same value. Load it once into shared memory.", ""},
    {"global_bytes_written", &Counts::globalBytesWritten, false, "bytes written to global memory",
     "a result is stored at every step. Keep it in a variable, and store it once.", ""},
    {"global_atomics", &Counts::globalAtomics, false, "atomics on global memory",
     "too many threads update global memory. Combine a block's updates in shared memory first.",
     ""},
    {"shared_accesses", &Counts::sharedAccesses, false, "accesses to shared memory",
     "each thread loops over the values of many others. Combine them in a few steps, as a scan "
     "does.",
     "the kernel does not use shared memory."},
    {"unfreed_allocations", &Counts::unfreedAllocations, false, "allocations left unfreed",
     "a cudaMalloc has no matching cudaFree.", ""},
    {"global_load_sectors", &Counts::globalLoadSectors, true, "sectors loaded from global memory",
     "neighbouring threads read addresses that are far apart. Let threadIdx.x walk along a row.",
     ""},
    {"global_store_sectors", &Counts::globalStoreSectors, true, "sectors stored to global memory",
     "neighbouring threads write addresses that are far apart. Let threadIdx.x walk along a row.",
     ""},
    {"shared_bank_conflicts", &Counts::sharedBankConflicts, true, "bank conflicts in shared memory",
     "a warp walks down a column of a tile whose width is even. Pad each row by one element.", ""},
    {"bytes_copied_to_host", &Counts::bytesCopiedToHost, false,
     "bytes of kernels' output copied to the host",
     "the host is left to combine the threads' values. Combine them on the GPU.", ""},
    {"bytes_copied_to_device", &Counts::bytesCopiedToDevice, false,
     "bytes copied from the host to the GPU",
     "some inputs are copied more than once. Copy only the part that has not been copied yet.",
     "the kernel does not work on copies in the GPU's memory. Use cudaMalloc and cudaMemcpy."},
    {"managed_bytes", &Counts::managedBytes, false, "bytes of managed memory",
     "cudaMallocManaged makes the copies for you. Use cudaMalloc and cudaMemcpy.", ""},
    {"missed_barriers", &Counts::missedBarriers, false,
     "barriers that only part of a block reaches",
     "some threads return before __syncthreads(). Move the return below the last barrier.", ""},
    {"allocated_bytes", &Counts::allocatedBytes, false,
     "bytes of device memory allocated at one time",
     "a buffer is larger than it need be. Work on one part at a time, and use the buffer again.",
     ""},
    {"tensor_core_products", &Counts::tensorCoreProducts, false,
     "matrix products on the tensor cores", "",
     "the product is made with ordinary arithmetic. Use mma_sync."},
    {"streams", &Counts::streams, false, "streams that run a kernel", "",
     "the work is all in one stream, where each step waits for the one before."},
    {"overlapping_copies", &Counts::overlappingCopies, false, "copies that can overlap a kernel",
     "", kWhyNothingOverlaps},
    {"overlapping_copies_to_device", &Counts::overlappingCopiesToDevice, false,
     "copies to the GPU that can overlap a kernel", "", kWhyNothingOverlaps},
    {"overlapping_copies_to_host", &Counts::overlappingCopiesToHost, false,
     "copies to the host that can overlap a kernel", "", kWhyNothingOverlaps},
    {"undestroyed_streams_and_events", &Counts::undestroyedStreamsAndEvents, false,
     "streams and events left undestroyed",
     "a stream has no cudaStreamDestroy, or an event has no cudaEventDestroy.", ""},
    {"event_waits", &Counts::eventWaits, false, "waits of a stream for an event", "",
     "the streams are not joined with cudaEventRecord and cudaStreamWaitEvent."},
    {"unfinished_operations", &Counts::unfinishedOperations, false,
     "kernels and copies still running when the function returns",
     "the function does not wait for its streams, so its caller may read the results too early.",
     ""},
    {"busiest_thread_data_percent", &Counts::busiestThreadDataPercent, false, "the data",
     kWhyOneThreadIsBusy, "", "thread"},
    {"busiest_thread_access_percent", &Counts::busiestThreadAccessPercent, false,
     "all accesses to global and shared memory", kWhyOneThreadIsBusy, "", "thread"},
    {"busiest_block_access_percent", &Counts::busiestBlockAccessPercent, false,
     "all accesses to global and shared memory",
     "one block does the work, or each launch has only one. A block runs on one multiprocessor, so "
     "the rest of the GPU is idle. Launch many blocks at once.",
     "", "block"},
}};

}  // namespace primer::lab
