// Transposes a matrix whose sides are not multiples of the tile, in pitched memory.
#include <cuda_runtime.h>
#include <cstdio>

const int ROWS = 45, COLS = 70, TILE = 16;

__global__ void transpose(const int* in, size_t inPitch, int* out, size_t outPitch) {
    __shared__ int tile[TILE][TILE + 1];
    int col = blockIdx.x * TILE + threadIdx.x;
    int row = blockIdx.y * TILE + threadIdx.y;
    if (row < ROWS && col < COLS)
        tile[threadIdx.y][threadIdx.x] = ((const int*)((const char*)in + row * inPitch))[col];
    __syncthreads();

    col = blockIdx.y * TILE + threadIdx.x;
    row = blockIdx.x * TILE + threadIdx.y;
    if (row >= COLS || col >= ROWS) return;
    ((int*)((char*)out + row * outPitch))[col] = tile[threadIdx.x][threadIdx.y];
}

int main() {
    static int a[ROWS][COLS], t[COLS][ROWS];
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLS; c++) a[r][c] = r * 100 + c;

    int *dA, *dT;
    size_t pitchA, pitchT;
    cudaMallocPitch(&dA, &pitchA, sizeof(a[0]), ROWS);
    cudaMallocPitch(&dT, &pitchT, sizeof(t[0]), COLS);
    cudaMemcpy2D(dA, pitchA, a, sizeof(a[0]), sizeof(a[0]), ROWS, cudaMemcpyHostToDevice);
    transpose<<<dim3((COLS + TILE - 1) / TILE, (ROWS + TILE - 1) / TILE), dim3(TILE, TILE)>>>(
        dA, pitchA, dT, pitchT);
    cudaMemcpy2D(t, sizeof(t[0]), dT, pitchT, sizeof(t[0]), COLS, cudaMemcpyDeviceToHost);

    long long weighted = 0;
    for (int r = 0; r < COLS; r++)
        for (int c = 0; c < ROWS; c++) weighted += (long long)t[r][c] * (r + 2 * c + 1);
    printf("weighted %lld, t[3][7] %d, corner %d\n", weighted, t[3][7], t[COLS - 1][ROWS - 1]);
    cudaFree(dA);
    cudaFree(dT);
    return 0;
}
