// Converts an RGBA image to gray bytes, one half in each of two streams.
#include <cuda_runtime.h>
#include <cstdio>

__global__ void toGray(const uchar4* rgba, unsigned char* gray, int n, float4 weight) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    uchar4 p = rgba[i];
    gray[i] = (unsigned char)(weight.x * p.x + weight.y * p.y + weight.z * p.z + weight.w);
}

int main() {
    const int half = 1501, n = 2 * half;
    uchar4 *hImage, *dImage;
    unsigned char *hGray, *dGray;
    cudaMallocHost(&hImage, n * sizeof(uchar4));
    cudaMallocHost(&hGray, n);
    cudaMalloc(&dImage, n * sizeof(uchar4));
    cudaMalloc(&dGray, n);
    for (int i = 0; i < n; i++) hImage[i] = make_uchar4(i % 256, i * 3 % 256, i * 7 % 256, 255);

    cudaStream_t stream[2];
    cudaEvent_t done[2];
    for (int s = 0; s < 2; s++) {
        int at = s * half;
        cudaStreamCreate(&stream[s]);
        cudaEventCreate(&done[s]);
        cudaMemcpyAsync(dImage + at, hImage + at, half * sizeof(uchar4), cudaMemcpyHostToDevice,
                        stream[s]);
        toGray<<<(half + 255) / 256, 256, 0, stream[s]>>>(dImage + at, dGray + at, half,
                                                          make_float4(0.25f, 0.625f, 0.125f, 0.5f));
        cudaMemcpyAsync(hGray + at, dGray + at, half, cudaMemcpyDeviceToHost, stream[s]);
        cudaEventRecord(done[s], stream[s]);
    }
    for (int s = 0; s < 2; s++) {
        cudaEventSynchronize(done[s]);
        int sum = 0;
        for (int i = 0; i < half; i++) sum += hGray[s * half + i];
        printf("half %d: sum %d, ready %d\n", s, sum, cudaEventQuery(done[s]) == cudaSuccess);
        cudaEventDestroy(done[s]);
        cudaStreamDestroy(stream[s]);
    }
    cudaFreeHost(hImage);
    cudaFreeHost(hGray);
    cudaFree(dImage);
    cudaFree(dGray);
    return 0;
}
