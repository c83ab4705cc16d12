// How a warp's lanes part and join, and the ways in which threads wait for each other.
#include <cstdio>

__device__ unsigned seen[8];

__global__ void joinAgain(const int* one) {
    const int lane = threadIdx.x;
    int sum = 0;
    if (lane % 3 == 0) sum += atomicAdd(&seen[7], *one);
    if (lane == 0) seen[0] = __ballot_sync(1, sum >= 0);
    for (int i = 0; i < lane % 5; ++i) {
        if (i == lane % 3) continue;
        sum += *one;
    }
    const unsigned all = __ballot_sync(~0U, sum % 2 == 0 || lane % 3 == 0);
    if (lane == 0) printf("after a loop: %08x\n", all);
}

// The two branches have a shuffle each, and those meet.
__global__ void meetAcrossBranches() {
    const int lane = threadIdx.x;
    int value = 0;
    if (lane % 2 == 0) {
        value = __shfl_xor_sync(~0U, lane * 10, 1);
        atomicAdd(&seen[1], value);
    } else {
        value = __shfl_xor_sync(~0U, lane + 1000, 1);
        atomicMax(&seen[2], value);
    }
    __syncwarp();
    if (lane < 4) printf("lane %d got %d\n", lane, value);
}

// Every lane of every warp takes the lock in turn.
__global__ void countUnderLock(int* lock, volatile int* count) {
    while (atomicCAS(lock, 0, 1) != 0) continue;
    __threadfence();
    *count = *count + 1;
    __threadfence();
    atomicExch(lock, 0);
}

// Warp 0 fills a slot and warp 1 empties it, while warp 2 stays out of it.
__global__ void handOver() {
    __shared__ int slot[32];
    const int lane = threadIdx.x % 32;
    int sum = 0;
    for (int round = 0; round < 3 && threadIdx.x < 64; ++round) {
        if (threadIdx.x < 32) {
            slot[lane] = round * 100 + lane;
            asm volatile("bar.arrive 1, 64;" ::: "memory");
            asm volatile("bar.sync 2, 64;" ::: "memory");
        } else {
            asm volatile("bar.sync 1, 64;" ::: "memory");
            sum += slot[31 - lane];
            asm volatile("bar.arrive 2, 64;" ::: "memory");
        }
    }
    const int count = __syncthreads_count(sum > 340);
    if (threadIdx.x == 32) printf("handed over %d, and %d are large\n", sum, count);
}

// A barrier for the whole grid, made by hand. Every block waits for later ones.
__global__ void waitForAllBlocks(int* arrived, int* values) {
    __shared__ int own;
    if (threadIdx.x == 0) {
        values[blockIdx.x] = own = blockIdx.x * 7;
        __threadfence();
        atomicAdd(arrived, 1);
        while (atomicAdd(arrived, 0) < gridDim.x) continue;
        __threadfence();
    }
    __syncthreads();
    if (blockIdx.x == 2 && threadIdx.x == 40)
        printf("block 2: %d %d\n", own, values[gridDim.x - 1]);
}

struct Pair {
    char tag;
    double value;
    short rest[3];
};

__device__ __noinline__ Pair doubled(Pair pair, int i) {
    pair.rest[i % 3] *= 2;
    return pair;
}
__device__ __noinline__ Pair negated(Pair pair, int /*i*/) {
    pair.value = -pair.value;
    return pair;
}

__global__ void callThroughPointers(Pair pair, bool flag, signed char small) {
    Pair (*const functions[])(Pair, int) = {doubled, negated};
    __shared__ Pair results[3];
    results[threadIdx.x] = functions[threadIdx.x % 2](pair, threadIdx.x);
    __syncthreads();
    if (threadIdx.x > 0) return;
    for (const Pair& each : results) {
        printf("%c %g %d %d %d, %d %d\n", each.tag, each.value, each.rest[0], each.rest[1],
               each.rest[2], flag, small);
    }
}

int main() {
    int* memory = nullptr;
    cudaMallocManaged(&memory, 64 * sizeof(int));
    cudaMemset(memory, 0, 64 * sizeof(int));
    cudaDeviceSynchronize();
    memory[0] = 1;
    joinAgain<<<1, 32>>>(memory);
    meetAcrossBranches<<<1, 32>>>();
    countUnderLock<<<3, 70>>>(memory + 2, memory + 4);
    handOver<<<1, 96>>>();
    waitForAllBlocks<<<20, 64>>>(memory + 6, memory + 8);
    callThroughPointers<<<1, 3>>>({'p', 1.5, {1, -2, 3}}, true, -5);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("counted %d\n", memory[4]);
    cudaFree(memory);
}
