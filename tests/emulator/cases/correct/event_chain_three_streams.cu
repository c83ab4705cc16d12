#include <cstdio>
#include <initializer_list>

constexpr int kParcels = 64;

__global__ void Weigh(int* kg) {
    kg[threadIdx.x] = 1 + threadIdx.x % 9;
}
__global__ void Route(int* zone) {
    zone[threadIdx.x] = 1 + threadIdx.x / 16;
}
__global__ void Price(const int* kg, const int* zone, int* cents) {
    cents[threadIdx.x] = 250 + 40 * kg[threadIdx.x] * zone[threadIdx.x];
}

int main() {
    int *kg, *zone, *cents, *result;
    const size_t bytes = kParcels * sizeof(int);
    cudaMalloc(&kg, bytes);
    cudaMalloc(&zone, bytes);
    cudaMalloc(&cents, bytes);
    cudaMallocHost(&result, bytes);
    cudaStream_t s[3];
    cudaEvent_t e[2];
    for (auto& x : s) cudaStreamCreateWithFlags(&x, cudaStreamNonBlocking);
    for (auto& x : e) cudaEventCreateWithFlags(&x, cudaEventDisableTiming);

    Weigh<<<1, kParcels, 0, s[0]>>>(kg);
    cudaEventRecord(e[0], s[0]);
    cudaStreamWaitEvent(s[1], e[0], 0);
    Route<<<1, kParcels, 0, s[1]>>>(zone);
    cudaEventRecord(e[1], s[1]);
    cudaStreamWaitEvent(s[2], e[1], 0);  // s[1] has already waited for the weights
    Price<<<1, kParcels, 0, s[2]>>>(kg, zone, cents);
    cudaMemcpyAsync(result, cents, bytes, cudaMemcpyDeviceToHost, s[2]);
    cudaStreamSynchronize(s[2]);
    std::printf("postage %d %d %d\n", result[0], result[20], result[62]);

    for (auto x : e) cudaEventDestroy(x);
    for (auto x : s) cudaStreamDestroy(x);
    for (int* p : {kg, zone, cents}) cudaFree(p);
    cudaFreeHost(result);
}
