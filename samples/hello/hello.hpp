#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "primer/compare.hpp"

namespace hello {

constexpr size_t kEveryThread = SIZE_MAX;

// Where a thread is, as the thread itself sees it.
struct Place {
    size_t global;    // its number among all threads of the launch
    size_t block;     // its block's number in the grid
    unsigned thread;  // its number in that block
    unsigned warp;    // which group of 32 in that block it belongs to
};

inline __host__ __device__ size_t volume(dim3 shape) {
    return size_t{shape.x} * shape.y * shape.z;
}

// Thread `only`, or every thread, prints its place. Returns how often each thread ran.
std::vector<unsigned> printPlaces(dim3 blocks, dim3 threads, size_t only);

// The same, but the threads write their places to `places` and print nothing.
std::vector<unsigned> recordPlaces(dim3 blocks, dim3 threads, size_t only,
                                   std::vector<Place>& places);

inline primer::Verdict checkEachRanOnce(const std::vector<unsigned>& runs) {
    for (size_t global = 0; global < runs.size(); ++global) {
        if (runs[global] != 1) return primer::mismatch(global, runs[global], 1);
    }
    return {};
}

}  // namespace hello
