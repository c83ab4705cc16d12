#include <algorithm>
#include <cstdio>
#include <vector>

__global__ void findArmstrong(int* found, int* howMany) {
    int n = blockIdx.x * 100 + threadIdx.x + 100;
    int a = n / 100, b = n / 10 % 10, c = n % 10;
    if (a * a * a + b * b * b + c * c * c == n) found[atomicAdd(howMany, 1)] = n;
}

int main() {
    const int capacity = 900;
    int *dFound, *dHowMany;
    cudaMalloc(&dFound, capacity * sizeof(int));
    cudaMalloc(&dHowMany, sizeof(int));
    cudaMemset(dHowMany, 0, sizeof(int));
    findArmstrong<<<9, 100>>>(dFound, dHowMany);

    std::vector<int> found(capacity);
    int howMany;
    cudaMemcpy(found.data(), dFound, capacity * sizeof(int), cudaMemcpyDeviceToHost);
    cudaMemcpy(&howMany, dHowMany, sizeof(int), cudaMemcpyDeviceToHost);
    found.resize(howMany);
    std::sort(found.begin(), found.end());
    for (int n : found) printf("%d\n", n);

    cudaFree(dFound);
    cudaFree(dHowMany);
}
