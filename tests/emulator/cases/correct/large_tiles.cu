// Cooperative groups' tiles of more than one warp.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cstdio>

namespace cg = cooperative_groups;

constexpr int kThreads = 512;

__global__ void inTiles(long* out) {
    __shared__ int notes[kThreads];
    const auto half = cg::tiled_partition<256>(cg::this_thread_block());
    const auto eighth = cg::tiled_partition<64>(half);
    const int own = threadIdx.x;
    long result = cg::reduce(half, own, cg::plus<int>());

    // Tiles of different sizes wait at the same time.
    notes[own] = 3 * own;
    if (half.meta_group_rank() == 0) {
        half.sync();
        result += notes[own ^ 255];
    } else {
        eighth.sync();
        result += notes[own ^ 63];
    }
    result += cg::inclusive_scan(eighth, own) + 2 * cg::exclusive_scan(half, own % 7);
    result += eighth.shfl(0.5 * own, 40) + half.any(own == 300) + 2 * eighth.all(own != 5);
    out[own] = result + cg::tiled_partition<32>(eighth).meta_group_rank() + eighth.thread_rank();
}

int main() {
    long* out;
    cudaMallocManaged(&out, kThreads * sizeof(long));
    inTiles<<<1, kThreads>>>(out);
    cudaDeviceSynchronize();
    long sum = 0;
    for (int i = 0; i < kThreads; ++i) sum += (i + 1) * out[i];
    printf("%ld %ld %ld\n", out[0], out[300], sum);
    cudaFree(out);
}
