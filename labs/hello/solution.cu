#include <cstdio>

__global__ void takeSeats(int* seats) {
    const int seat = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0) {
        seats[seat] = -1;
        printf("Hello from block %u, in seat %d\n", blockIdx.x, seat);
    } else {
        seats[seat] = seat;
    }
}

void hello(int blocks, int threads, int* seats) {
    takeSeats<<<blocks, threads>>>(seats);
}
