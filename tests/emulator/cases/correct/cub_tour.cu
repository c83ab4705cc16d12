// CUB's warp, block and device algorithms. The inputs span several tiles, and end inside one.
#include <cstdio>
#include <cub/cub.cuh>

constexpr int kCount = 30011;
constexpr int kThreads = 128;
constexpr int kItems = 4;
constexpr int kTile = kThreads * kItems;

__global__ void warpAlgorithms(const int* in, int* out) {
    __shared__ cub::WarpReduce<int>::TempStorage forSum[kThreads / 32];
    __shared__ cub::WarpScan<int, 8>::TempStorage forScan[kThreads / 8];
    const int value = in[threadIdx.x];
    cub::WarpScan<int, 8>(forScan[threadIdx.x / 8]).InclusiveSum(value, out[threadIdx.x]);
    const int sum = cub::WarpReduce<int>(forSum[threadIdx.x / 32]).Sum(value);
    if (threadIdx.x % 32 == 0) out[threadIdx.x] = sum;
}

__global__ void blockAlgorithms(const int* in, int* sums, double* mean) {
    using Load = cub::BlockLoad<int, kThreads, kItems, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Sort = cub::BlockRadixSort<int, kThreads, kItems>;
    using Scan = cub::BlockScan<int, kThreads>;
    using Reduce = cub::BlockReduce<double, kThreads>;
    __shared__ union {
        Load::TempStorage load;
        Sort::TempStorage sort;
        Scan::TempStorage scan;
        Reduce::TempStorage reduce;
    } shared;
    int items[kItems];
    Load(shared.load).Load(in, items);
    __syncthreads();
    Sort(shared.sort).Sort(items);
    __syncthreads();
    Scan(shared.scan).ExclusiveSum(items, items);
    cub::StoreDirectBlocked(threadIdx.x, sums, items);
    __syncthreads();
    const double total = Reduce(shared.reduce).Sum(double(items[0]));
    if (threadIdx.x == 0) *mean = total / kThreads;
}

void show(const char* name, const int* values, int count) {
    cudaDeviceSynchronize();
    long sum = 0;
    for (int i = 0; i < count; ++i) sum += (i + 1L) * values[i];
    printf("%s: %d values, checksum %ld\n", name, count, sum);
}

// The first call of an algorithm says how much room the second needs.
#define RUN(algorithm, ...)                  \
    do {                                     \
        void* room = nullptr;                \
        size_t bytes = 0;                    \
        algorithm(room, bytes, __VA_ARGS__); \
        cudaMalloc(&room, bytes);            \
        algorithm(room, bytes, __VA_ARGS__); \
        cudaFree(room);                      \
    } while (false)

int main() {
    int *tickets, *sorted, *distinct, *counts, *found;
    for (int** array : {&tickets, &sorted, &distinct, &counts, &found})
        cudaMallocManaged(array, kCount * sizeof(int));
    double* mean;
    cudaMallocManaged(&mean, sizeof(double));
    for (int i = 0; i < kCount; ++i) tickets[i] = (i * 31 + i / 7) % 977;

    warpAlgorithms<<<1, kThreads>>>(tickets, counts);
    show("warps", counts, kThreads);
    blockAlgorithms<<<1, kThreads>>>(tickets, counts, mean);
    show("block", counts, kTile);
    printf("mean %.3f\n", *mean);

    RUN(cub::DeviceReduce::Sum, tickets, found, kCount);
    show("sum", found, 1);
    RUN(cub::DeviceRadixSort::SortKeys, tickets, sorted, kCount);
    show("sorted", sorted, kCount);
    RUN(cub::DeviceRunLengthEncode::Encode, sorted, distinct, counts, found, kCount);
    cudaDeviceSynchronize();
    show("runs", counts, *found);
    RUN(cub::DeviceScan::ExclusiveSum, tickets, counts, kCount);
    show("scan", counts, kCount);
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
    for (int* array : {tickets, sorted, distinct, counts, found}) cudaFree(array);
    cudaFree(mean);
}
