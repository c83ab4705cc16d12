// Every entry is one slot too far, so the first is never written.
// Diagnosis: check-failed

constexpr int kThreads = 256;
constexpr unsigned kWholeWarp = 0xffffffff;

__global__ void collect(int n, float threshold, const float* values, int* count, int* positions) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int lane = threadIdx.x % warpSize;
    const bool keeps = i < n && values[i] > threshold;

    const unsigned keepers = __ballot_sync(kWholeWarp, keeps);

    int start = 0;
    if (lane == 0 && keepers != 0) start = atomicAdd(count, __popc(keepers));
    start = __shfl_sync(kWholeWarp, start, 0);

    const unsigned lowerLanes = (2U << lane) - 1;
    if (keeps) positions[start + __popc(keepers & lowerLanes)] = i;
}

void findAbove(int n, float threshold, const float* values, int* count, int* positions) {
    cudaMemset(count, 0, sizeof(int));
    collect<<<(n + kThreads - 1) / kThreads, kThreads>>>(n, threshold, values, count, positions);
}
