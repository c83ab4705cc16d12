#include <cstdio>

struct Loan {
    int principal, perMonth;
};

__global__ void balances(const Loan& loan, int* out) {                // FAULT
    out[threadIdx.x] = loan.principal - loan.perMonth * threadIdx.x;  // FAULT
}

int main() {
    Loan loan{1200, 50};
    int out[12] = {};
    int* onDevice;
    cudaMalloc(&onDevice, sizeof(out));
    balances<<<1, 12>>>(loan, onDevice);  // FAULT
    cudaMemcpy(out, onDevice, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%d %d\n", out[0], out[11]);
    cudaFree(onDevice);
}

// Expect host-pointer-used-in-a-kernel: reference parameter
