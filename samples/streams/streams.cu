#include "streams.hpp"

#include <algorithm>

#include "primer/check.hpp"
#include "primer/grid.hpp"

namespace streams {

constexpr unsigned kThreads = 256;

__global__ void advance(const uint32_t* in, uint32_t* out, size_t size, int steps) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i >= size) return;
    uint32_t state = in[i];
    // If the compiler unrolled this loop, it would merge the steps, and leave little work to hide.
#pragma unroll 1
    for (int step = 0; step < steps; ++step) state = state * kMultiplier + kIncrement;
    out[i] = state;
}

// Variants 1 and 2, which differ only in the kind of host memory. Each step waits for the one
// before.
void runInSeries(const Job& job) {
    const size_t bytes = job.size * sizeof(uint32_t);
    PRIMER_CHECK(cudaMemcpy(job.device, job.in, bytes, cudaMemcpyHostToDevice));
    job.timeline->markEndOf(Step::CopyIn);

    advance<<<primer::blocksFor(job.size, kThreads), kThreads>>>(job.device, job.device, job.size,
                                                                 kSteps);
    PRIMER_CHECK_LAUNCH();
    job.timeline->markEndOf(Step::Kernel);

    PRIMER_CHECK(cudaMemcpy(job.out, job.device, bytes, cudaMemcpyDeviceToHost));
    job.timeline->markEndOf(Step::CopyOut);
}

// Variant 3: the same three steps for each chunk of the array. A stream keeps one chunk's steps in
// order. Different streams have no order, so one chunk can arrive while another leaves.
void runOverlapped(const Job& job) {
    // Whole blocks per chunk keep each copy aligned.
    const size_t chunkSize = size_t{primer::blocksFor(job.size, kChunks * kThreads)} * kThreads;
    for (size_t first = 0; first < job.size; first += chunkSize) {
        cudaStream_t stream = job.streams[first / chunkSize % kStreams];
        const size_t size = std::min(chunkSize, job.size - first);
        const size_t bytes = size * sizeof(uint32_t);
        uint32_t* chunk = job.device + first;

        PRIMER_CHECK(cudaMemcpyAsync(chunk, job.in + first, bytes, cudaMemcpyHostToDevice, stream));
        job.timeline->markEndOf(Step::CopyIn, stream);

        advance<<<primer::blocksFor(size, kThreads), kThreads, 0, stream>>>(chunk, chunk, size,
                                                                            kSteps);
        PRIMER_CHECK_LAUNCH();
        job.timeline->markEndOf(Step::Kernel, stream);

        PRIMER_CHECK(
            cudaMemcpyAsync(job.out + first, chunk, bytes, cudaMemcpyDeviceToHost, stream));
        job.timeline->markEndOf(Step::CopyOut, stream);
    }
}

// Variant 4: each kernel is so short that the launches take all the time. Variant 5, in graph.cpp,
// records these same launches once, and replays them with one call.
void launchManySteps(const uint32_t* in, uint32_t* out, size_t size, cudaStream_t stream) {
    for (int launch = 0; launch < kLaunches; ++launch) {
        advance<<<primer::blocksFor(size, kThreads), kThreads, 0, stream>>>(launch == 0 ? in : out,
                                                                            out, size, 1);
        PRIMER_CHECK_LAUNCH();
    }
}

}  // namespace streams
