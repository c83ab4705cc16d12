// What the emulator counts, and a case can set limits on.
#pragma once

#include <array>
#include <string>

#include "lab/content/text.hpp"

namespace primer::lab {

struct Count {
    const char* name;  // its key in lab.json and in a run's report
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

inline constexpr std::array<Count, 31> kCounts{{
    {"launches", false, "kernel launches", "one launch can handle many elements at once.", ""},
    {"threads", false, "threads in the largest launch",
     "the grid is larger than the handout allows.",
     "a few threads do all the work in a loop. Launch enough to share it out."},
    {"global_bytes_read", false, "bytes read from global memory",
     "several threads each fetch the same value. Load it once into shared memory.", ""},
    {"global_loads", false, "loads from global memory into registers",
     "each load fetches only a few bytes. Load 16 at a time, as a float4 or a uint4.", ""},
    {"global_bytes_written", false, "bytes written to global memory",
     "a result is stored at every step. Keep it in a variable, and store it once.", ""},
    {"global_atomics", false, "atomics on global memory",
     "too many threads update global memory. Combine a block's updates in shared memory first.",
     ""},
    {"shared_accesses", false, "accesses to shared memory",
     "each thread loops over the values of many others. Combine them in a few steps, as a scan "
     "does.",
     "the kernel does not use shared memory."},
    {"unused_shared_bytes", false, "bytes of a block's shared arrays that are never written",
     "the rows of a tile are padded, or an array is larger than it need be.", ""},
    {"unfreed_allocations", false, "allocations left unfreed",
     "a cudaMalloc has no matching cudaFree.", ""},
    {"global_load_sectors", true, "sectors loaded from global memory",
     "neighbouring threads read addresses that are far apart. Let threadIdx.x walk along a row.",
     ""},
    {"global_store_sectors", true, "sectors stored to global memory",
     "neighbouring threads write addresses that are far apart. Let threadIdx.x walk along a row.",
     ""},
    {"shared_bank_conflicts", true, "bank conflicts in shared memory",
     "a warp walks down a column of a tile whose width is even. Pad each row by one element.", ""},
    {"bytes_copied_to_host", false, "bytes of kernels' output copied to the host",
     "the host is left to combine the threads' values. Combine them on the GPU.", ""},
    {"bytes_copied_to_device", false, "bytes copied from the host to the GPU",
     "some inputs are copied more than once. Copy only the part that has not been copied yet.",
     "the kernel does not work on copies in the GPU's memory. Use cudaMalloc and cudaMemcpy."},
    {"managed_bytes", false, "bytes of managed memory",
     "cudaMallocManaged makes the copies for you. Use cudaMalloc and cudaMemcpy.", ""},
    {"missed_barriers", false, "barriers that only part of a block reaches",
     "some threads return before __syncthreads(). Move the return below the last barrier.", ""},
    {"allocated_bytes", false, "bytes of device memory allocated at one time",
     "a buffer is larger than it need be. Work on one part at a time, and use the buffer again.",
     ""},
    {"tensor_core_products", false, "matrix products on the tensor cores", "",
     "the product is made with ordinary arithmetic. Use mma_sync."},
    {"overlapped_products", false, "tensor core products made while a cp.async is under way", "",
     "the block waits for each copy before it multiplies. Start the next tile's copy first, and "
     "wait only for the tile that is needed now."},
    {"wmma_calls", false, "calls of WMMA", "WMMA is used in place of PTX's mma.sync.", ""},
    {"ldmatrix_calls", false, "calls of ldmatrix", "",
     "some fragments are put together from ordinary loads."},
    {"streams", false, "streams that run a kernel", "",
     "the work is all in one stream, where each step waits for the one before."},
    {"overlapping_copies", false, "copies that can overlap a kernel", "", kWhyNothingOverlaps},
    {"overlapping_copies_to_device", false, "copies to the GPU that can overlap a kernel", "",
     kWhyNothingOverlaps},
    {"overlapping_copies_to_host", false, "copies to the host that can overlap a kernel", "",
     kWhyNothingOverlaps},
    {"undestroyed_streams_and_events", false, "streams and events left undestroyed",
     "a stream has no cudaStreamDestroy, or an event has no cudaEventDestroy.", ""},
    {"event_waits", false, "waits of a stream for an event", "",
     "the streams are not joined with cudaEventRecord and cudaStreamWaitEvent."},
    {"unfinished_operations", false, "kernels and copies still running when the function returns",
     "the function does not wait for its streams, so its caller may read the results too early.",
     ""},
    {"busiest_thread_data_percent", false, "the data", kWhyOneThreadIsBusy, "", "thread"},
    {"busiest_thread_access_percent", false, "all accesses to global and shared memory",
     kWhyOneThreadIsBusy, "", "thread"},
    {"busiest_block_access_percent", false, "all accesses to global and shared memory",
     "one block does the work, or each launch has only one. A block runs on one multiprocessor, so "
     "the rest of the GPU is idle. Launch many blocks at once.",
     "", "block"},
}};

bool isDiagnosis(const std::string& name);
bool isAboutCount(const std::string& diagnosis);

}  // namespace primer::lab
