// Record a year as a graph (a deposit, then interest), and replay it three times.
#include <cstdio>

constexpr int kAccounts = 32;

__global__ void deposit(int* balance) { balance[threadIdx.x] += 1000; }
__global__ void interest(int* balance) { balance[threadIdx.x] += balance[threadIdx.x] / 10; }

int main() {
    int balance[kAccounts], *d_balance;
    cudaMalloc(&d_balance, sizeof balance);
    cudaMemset(d_balance, 0, sizeof balance);
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaGraph_t graph;
    cudaGraphExec_t year;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    deposit<<<1, kAccounts, 0, stream>>>(d_balance);
    interest<<<1, kAccounts>>>(d_balance); // FAULT
    printf("capture: %s\n", cudaGetErrorString(cudaStreamEndCapture(stream, &graph)));
    cudaGraphInstantiate(&year, graph, 0);
    cudaDeviceSynchronize();
    for (int i = 0; i < 3; i++) cudaGraphLaunch(year, stream);
    cudaStreamSynchronize(stream);
    cudaMemcpy(balance, d_balance, sizeof balance, cudaMemcpyDeviceToHost);
    printf("balance %d\n", balance[0]);
    cudaGraphExecDestroy(year);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    cudaFree(d_balance);
}

// Expect launch-escapes-capture: not part of the graph
