#include <cstdio>

__global__ void paint(char* pixels) {
    pixels[threadIdx.x] = 'a' + threadIdx.x;
}

int main() {
    char* pixels;
    cudaMallocManaged(&pixels, 26);
    paint<<<1, 26>>>(pixels);
    fwrite(pixels, 1, 26, stdout);  // FAULT
}

// Expect missing-wait-on-the-host: cudaDeviceSynchronize
