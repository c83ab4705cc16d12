#include <cstdio>

// Running total of passengers along a bus route of fewer than 32 stops.
__global__ void onBoard(int* people, int stops) {
    int lane = threadIdx.x;
    unsigned present = __ballot_sync(0xffffffffu, lane < stops);
    if (lane >= stops) return;
    int sum = people[lane];
    for (int gap = 1; gap < stops; gap <<= 1) {
        int earlier = __shfl_up_sync(present, sum, gap);
        if (lane >= gap) sum += earlier;
    }
    int atTerminus = __shfl_sync(present, sum, stops - 1);
    people[lane] = atTerminus - sum;
}

int main() {
    const int stops = 19;
    int people[stops], *gpu;
    for (int s = 0; s < stops; s++) people[s] = s + 1;
    cudaMalloc(&gpu, sizeof(people));
    cudaMemcpy(gpu, people, sizeof(people), cudaMemcpyHostToDevice);
    onBoard<<<1, 32>>>(gpu, stops);
    cudaMemcpy(people, gpu, sizeof(people), cudaMemcpyDeviceToHost);
    printf("still to board: %d %d %d\n", people[0], people[9], people[stops - 1]);
    cudaFree(gpu);
}
