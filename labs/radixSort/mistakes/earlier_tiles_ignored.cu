// Every tile puts its zeros at the start of the output.
// Diagnosis: race-on-global-memory

#include <utility>

constexpr int kThreads = 256;

__global__ void countZeros(int n, int bit, const unsigned* keys, int* zeros) {
    const int i = blockIdx.x * kThreads + threadIdx.x;
    const int count = __syncthreads_count(i < n && (keys[i] >> bit & 1) == 0);
    if (threadIdx.x == 0) zeros[blockIdx.x] = count;
}

__device__ int sumBefore(int value) {
    __shared__ int sums[kThreads];
    const int t = threadIdx.x;
    sums[t] = value;
    for (int distance = 1; distance < kThreads; distance *= 2) {
        __syncthreads();
        const int earlier = t >= distance ? sums[t - distance] : 0;
        __syncthreads();
        sums[t] += earlier;
    }
    return sums[t] - value;
}

__global__ void scanCounts(int tiles, int* zeros) {
    const int t = threadIdx.x;
    const int own = t < tiles ? zeros[t] : 0;
    const int before = sumBefore(own);
    if (t < tiles) zeros[t] = before;
    if (t == tiles - 1) zeros[tiles] = before + own;
}

__global__ void scatter(int n, int bit, const int* zeros, const unsigned* keys, const int* values,
                        unsigned* newKeys, int* newValues) {
    const int i = blockIdx.x * kThreads + threadIdx.x;
    const unsigned key = i < n ? keys[i] : ~0U;
    const bool isZero = (key >> bit & 1) == 0;
    const int zerosBefore = sumBefore(isZero);
    if (i >= n) return;

    const int place = isZero ? zerosBefore : zeros[gridDim.x] + threadIdx.x - zerosBefore;
    newKeys[place] = key;
    newValues[place] = values[i];
}

void sortPairs(int n, int bits, unsigned* keys, int* values) {
    const int tiles = (n + kThreads - 1) / kThreads;
    unsigned* otherKeys = nullptr;
    int *otherValues = nullptr, *zeros = nullptr;
    cudaMalloc(&otherKeys, n * sizeof(unsigned));
    cudaMalloc(&otherValues, n * sizeof(int));
    cudaMalloc(&zeros, (tiles + 1) * sizeof(int));

    for (int bit = 0; bit < bits; ++bit) {
        countZeros<<<tiles, kThreads>>>(n, bit, keys, zeros);
        scanCounts<<<1, kThreads>>>(tiles, zeros);
        scatter<<<tiles, kThreads>>>(n, bit, zeros, keys, values, otherKeys, otherValues);
        std::swap(keys, otherKeys);
        std::swap(values, otherValues);
    }

    if (bits % 2 == 1) {
        std::swap(keys, otherKeys);
        std::swap(values, otherValues);
        cudaMemcpy(keys, otherKeys, n * sizeof(unsigned), cudaMemcpyDeviceToDevice);
        cudaMemcpy(values, otherValues, n * sizeof(int), cudaMemcpyDeviceToDevice);
    }
    cudaFree(otherKeys);
    cudaFree(otherValues);
    cudaFree(zeros);
}
