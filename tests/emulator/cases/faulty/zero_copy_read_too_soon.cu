#include <cstdio>
#include <cstring>

__global__ void shout(char* text) {
    char c = text[threadIdx.x];
    if (c >= 'a' && c <= 'z') text[threadIdx.x] = c - 32;  // FAULT
}

int main() {
    const char message[] = "mind the gap";
    const int length = sizeof(message) - 1;
    char *host_view, *device_view;
    cudaHostAlloc((void**)&host_view, sizeof(message), cudaHostAllocMapped);
    cudaHostGetDevicePointer((void**)&device_view, host_view, 0);
    memcpy(host_view, message, sizeof(message));

    shout<<<1, length>>>(device_view);  // FAULT
    int capitals = 0;
    for (int i = 0; i < length; i++) {
        char c = host_view[i];  // FAULT
        if (c >= 'A' && c <= 'Z') capitals++;
    }
    printf("%d capitals\n", capitals);

    cudaDeviceSynchronize();
    cudaFreeHost(host_view);
}

// Expect missing-wait-on-the-host: cudaDeviceSynchronize
