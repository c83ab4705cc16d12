// One lane prints a label and a line end, and all lanes print their values in between.
#include <cstdio>

__global__ void showShuffles() {
    const int lane = threadIdx.x;
    if (lane == 0) printf("lane:");
    printf(" %d", lane);
    if (lane == 0) printf("\n");

    for (int distance = 1; distance < 8; distance *= 2) {
        const int value = __shfl_down_sync(0xff, lane, distance, 8);
        if (lane == 7) printf("down by %d:", distance);
        printf(" %d", value);
        if (lane == 0) printf("\n");
    }
}

__global__ void showTriangle(int rows) {
    const int lane = threadIdx.x;
    for (int row = 0; row < rows; ++row) {
        if (lane >= row) printf("%d", lane);
        if (lane == 3) printf("\n");
    }
    for (int i = 0; i < lane; ++i) printf("%c", 'a' + i);
    if (lane == 0) printf(" end\n");
}

int main() {
    showShuffles<<<1, 8>>>();
    showTriangle<<<1, 4>>>(4);
    return cudaDeviceSynchronize();
}
