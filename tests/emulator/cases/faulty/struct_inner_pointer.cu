#include <cstdio>

struct Playlist {
    int count;
    int* seconds;
};

__global__ void totalLength(const Playlist* list, int* total) {
    if (threadIdx.x < list->count) atomicAdd(total, list->seconds[threadIdx.x]);  // FAULT
}

int main() {
    int* seconds = new int[4]{180, 240, 200, 310};
    Playlist list{4, seconds};
    Playlist* deviceList;
    int *deviceTotal, total = 0;
    cudaMalloc(&deviceList, sizeof(Playlist));
    cudaMalloc(&deviceTotal, sizeof(int));
    cudaMemset(deviceTotal, 0, sizeof(int));
    cudaMemcpy(deviceList, &list, sizeof(Playlist), cudaMemcpyHostToDevice);  // FAULT
    totalLength<<<1, 32>>>(deviceList, deviceTotal);
    cudaMemcpy(&total, deviceTotal, sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d seconds\n", total);
    cudaFree(deviceList);
    cudaFree(deviceTotal);
    delete[] seconds;
}

// Expect host-pointer-used-in-a-kernel: Copying a struct copies its pointers
