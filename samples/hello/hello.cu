#include "hello.hpp"

#include <cstdio>

#include "primer/check.hpp"

namespace hello {

// All threads run the same code. Only the built-in indices tell them apart.
__device__ Place whereAmI() {
    // Grids and blocks have up to three dimensions. Count x first, then y, then z.
    const size_t block = (size_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    return {block * volume(blockDim) + thread, block, thread, thread / warpSize};
}

__global__ void printPlace(size_t only, unsigned* runs) {
    const Place me = whereAmI();
    if (only == kEveryThread || me.global == only) {
        printf("Hello from block %llu, thread %u, warp %u, global index %llu\n",
               static_cast<unsigned long long>(me.block), me.thread, me.warp,
               static_cast<unsigned long long>(me.global));
    }
    // Atomic, so that two threads with the same index would both be counted.
    atomicAdd(&runs[me.global], 1U);
}

__global__ void recordPlace(size_t only, unsigned* runs, Place* places) {
    const Place me = whereAmI();
    if (only == kEveryThread) places[me.global] = me;
    if (me.global == only) places[0] = me;
    atomicAdd(&runs[me.global], 1U);
}

namespace {

unsigned* allocateCounters(size_t count) {
    unsigned* counters = nullptr;
    PRIMER_CHECK(cudaMalloc(&counters, count * sizeof(unsigned)));
    PRIMER_CHECK(cudaMemset(counters, 0, count * sizeof(unsigned)));
    return counters;
}

// cudaMemcpy first waits for the kernel, which is also when its printed lines appear.
template <typename T>
std::vector<T> copyBackAndFree(T* onDevice, size_t count) {
    std::vector<T> onHost(count);
    PRIMER_CHECK(cudaMemcpy(onHost.data(), onDevice, count * sizeof(T), cudaMemcpyDeviceToHost));
    PRIMER_CHECK(cudaFree(onDevice));
    return onHost;
}

// Device printf writes into a buffer. When that is full, old lines are lost with no error.
void makeRoomForLines(size_t lines) {
    constexpr size_t kBytesPerLine = 256;
    size_t room = 0;
    PRIMER_CHECK(cudaDeviceGetLimit(&room, cudaLimitPrintfFifoSize));
    if (room < lines * kBytesPerLine) {
        PRIMER_CHECK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, lines * kBytesPerLine));
    }
}

}  // namespace

std::vector<unsigned> printPlaces(dim3 blocks, dim3 threads, size_t only) {
    const size_t total = volume(blocks) * volume(threads);
    if (only == kEveryThread) makeRoomForLines(total);
    unsigned* runs = allocateCounters(total);

    printPlace<<<blocks, threads>>>(only, runs);
    PRIMER_CHECK_LAUNCH();

    return copyBackAndFree(runs, total);
}

std::vector<unsigned> recordPlaces(dim3 blocks, dim3 threads, size_t only,
                                   std::vector<Place>& places) {
    const size_t total = volume(blocks) * volume(threads);
    const size_t recorded = only == kEveryThread ? total : 1;
    unsigned* runs = allocateCounters(total);
    Place* placesOnDevice = nullptr;
    PRIMER_CHECK(cudaMalloc(&placesOnDevice, recorded * sizeof(Place)));

    recordPlace<<<blocks, threads>>>(only, runs, placesOnDevice);
    PRIMER_CHECK_LAUNCH();

    places = copyBackAndFree(placesOnDevice, recorded);
    return copyBackAndFree(runs, total);
}

}  // namespace hello
