// Warp-level sums, votes and neighbour exchange.
#include <cuda_runtime.h>
#include <stdio.h>

#define FULL_MASK 0xffffffffu
#define N 256

__global__ void warpTour(const int* in, int* out) {
    __shared__ int swap[128];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % warpSize;
    int v = in[i];

    int sum = v;
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(FULL_MASK, sum, d);
    out[i] = __shfl_sync(FULL_MASK, sum, 0);

    int low = v;
    if (lane < 16)
        for (int d = 8; d > 0; d /= 2) low += __shfl_xor_sync(0x0000ffffu, low, d, 16);
    out[N + i] = low;

    out[2 * N + i] = __shfl_sync(FULL_MASK, v, 3, 8);
    out[3 * N + i] = __popc(__ballot_sync(FULL_MASK, v % 3 == 0));

    swap[threadIdx.x] = v;
    __syncwarp();
    out[4 * N + i] = swap[threadIdx.x ^ 1];
    out[5 * N + i] = __syncthreads_count(v > 20);
}

int main() {
    const char* names[6] = {"warp sum", "half sum", "group pick", "ballot", "swap", "block count"};
    int in[N], out[6 * N], *d_in, *d_out;
    for (int i = 0; i < N; i++) in[i] = (i * 11 + 5) % 43;
    cudaMalloc(&d_in, sizeof(in));
    cudaMalloc(&d_out, sizeof(out));
    cudaMemcpy(d_in, in, sizeof(in), cudaMemcpyHostToDevice);
    warpTour<<<N / 128, 128>>>(d_in, d_out);
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    for (int k = 0; k < 6; k++) {
        long long check = 0;
        for (int i = 0; i < N; i++) check += (long long)out[k * N + i] * (i + 1);
        printf("%s: %lld\n", names[k], check);
    }
    cudaFree(d_in);
    cudaFree(d_out);
    return 0;
}
