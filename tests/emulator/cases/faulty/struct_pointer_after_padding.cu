#include <cstring>

struct List {
    int count;
    int* values;
};

__global__ void clear(const List* list) {
    if (threadIdx.x < list->count) list->values[threadIdx.x] = 0;  // FAULT
}

int main() {
    List list;
    list.values = new int[4];
    // The padding after `count` keeps half of an old pointer, as it often does on the stack.
    memcpy(&list, &list.values, sizeof(int*));
    list.count = 4;
    List* deviceList;
    cudaMalloc(&deviceList, sizeof(List));
    cudaMemcpy(deviceList, &list, sizeof(List), cudaMemcpyHostToDevice);
    clear<<<1, 32>>>(deviceList);
    cudaDeviceSynchronize();
}

// Expect host-pointer-used-in-a-kernel: Copying a struct copies its pointers
