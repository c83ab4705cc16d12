// Build and run:  nvcc minimal.cu -o imageFilter && ./imageFilter
#include <cstdio>
#include <cstdlib>
#include <vector>

const int kTile = 16;

// The CPU and the GPU can both call this. Outside the image, pixels are black.
__host__ __device__ int pixelAt(const unsigned char* image, int width, int height, int x, int y) {
    return x >= 0 && x < width && y >= 0 && y < height ? image[y * width + x] : 0;
}

// Replaces each pixel by the mean of the 3 x 3 pixels around it.
__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height) {
    // The block needs its own 16 x 16 pixels, and a halo of one more on each side.
    __shared__ int tile[kTile + 2][kTile + 2];
    const int left = blockIdx.x * kTile;
    const int top = blockIdx.y * kTile;
    for (int y = threadIdx.y; y < kTile + 2; y += kTile) {
        for (int x = threadIdx.x; x < kTile + 2; x += kTile)
            tile[y][x] = pixelAt(in, width, height, left + x - 1, top + y - 1);
    }
    __syncthreads();  // below, each thread reads pixels that other threads loaded

    const int x = threadIdx.x;
    const int y = threadIdx.y;
    int sum = 0;
    for (int dy = 0; dy < 3; ++dy) {
        for (int dx = 0; dx < 3; ++dx) sum += tile[y + dy][x + dx];
    }
    if (left + x < width && top + y < height) out[(top + y) * width + left + x] = sum / 9;
}

#define CHECK(call) check((call), __LINE__)

void check(cudaError_t error, int line) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "CUDA error on line %d: %s\n", line, cudaGetErrorString(error));
    exit(1);
}

int main() {
    const int width = 300;
    const int height = 200;
    const int pixels = width * height;
    std::vector<unsigned char> in(pixels), out(pixels);
    for (int i = 0; i < pixels; ++i) in[i] = i % 251 * (i % 13) % 256;

    unsigned char *deviceIn = nullptr, *deviceOut = nullptr;
    CHECK(cudaMalloc(&deviceIn, pixels));
    CHECK(cudaMalloc(&deviceOut, pixels));
    CHECK(cudaMemcpy(deviceIn, in.data(), pixels, cudaMemcpyHostToDevice));

    const dim3 blocks((width + kTile - 1) / kTile, (height + kTile - 1) / kTile);
    blur<<<blocks, dim3(kTile, kTile)>>>(deviceIn, deviceOut, width, height);
    CHECK(cudaGetLastError());

    CHECK(cudaMemcpy(out.data(), deviceOut, pixels, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(deviceIn));
    CHECK(cudaFree(deviceOut));

    int wrong = 0;
    for (int i = 0; i < pixels; ++i) {
        int sum = 0;
        for (int dy = -1; dy <= 1; ++dy) {
            for (int dx = -1; dx <= 1; ++dx)
                sum += pixelAt(in.data(), width, height, i % width + dx, i / width + dy);
        }
        wrong += out[i] != sum / 9;
    }
    printf("%d of %d pixels are wrong\n", wrong, pixels);
    return wrong == 0 ? 0 : 1;
}
