// Fetches results with the C library's memcpy.
#include <cstring>

int host[256];

void fetch(const int* data, int n) {
    memcpy(host, data, n * sizeof(int));  // FAULT: device pointer used on the host
}

int main() {
    int* data;
    cudaMalloc(&data, 256 * sizeof(int));
    cudaMemset(data, 0, 256 * sizeof(int));
    fetch(data, 256);
    cudaDeviceSynchronize();
}

// Expect device-pointer-used-on-the-host
