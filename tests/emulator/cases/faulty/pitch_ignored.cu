#include <cstdio>

const int kWidth = 10, kHeight = 4;

__global__ void raiseTerrain(int* heights, size_t pitch) {
    int* row = heights + blockIdx.x * kWidth;  // FAULT
    row[threadIdx.x] += 100;                   // FAULT
}

int main() {
    int heights[kHeight][kWidth] = {};
    const size_t rowBytes = kWidth * sizeof(int);
    int* onDevice;
    size_t pitch;
    cudaMallocPitch(&onDevice, &pitch, rowBytes, kHeight);
    cudaMemcpy2D(onDevice, pitch, heights, rowBytes, rowBytes, kHeight, cudaMemcpyHostToDevice);
    raiseTerrain<<<kHeight, kWidth>>>(onDevice, pitch);
    cudaMemcpy2D(heights, rowBytes, onDevice, pitch, rowBytes, kHeight, cudaMemcpyDeviceToHost);
    printf("%d %d\n", heights[0][0], heights[3][9]);
    cudaFree(onDevice);
}

// Expect read-of-uninitialised-global-memory: That distance is the pitch
