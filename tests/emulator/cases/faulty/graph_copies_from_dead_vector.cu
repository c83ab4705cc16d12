// A helper uploads its rates and applies them. It is recorded into a graph, which runs later.
#include <cstdio>
#include <vector>

constexpr int kCount = 16;

__global__ void applyRates(const int* rate, int* out) { out[threadIdx.x] = rate[threadIdx.x] ^ 1; }

void enqueue(int* d_rate, int* d_out, cudaStream_t stream) {
    std::vector<int> rate(kCount); // FAULT
    for (int i = 0; i < kCount; i++) rate[i] = 100 + i;
    cudaMemcpyAsync(d_rate, rate.data(), kCount * sizeof(int), cudaMemcpyHostToDevice, stream); // FAULT
    applyRates<<<1, kCount, 0, stream>>>(d_rate, d_out);
}

int main() {
    int out[kCount], *d_rate, *d_out;
    cudaMalloc(&d_rate, sizeof out);
    cudaMalloc(&d_out, sizeof out);
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaGraph_t graph;
    cudaGraphExec_t recorded;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    enqueue(d_rate, d_out, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&recorded, graph, 0);
    cudaGraphLaunch(recorded, stream); // FAULT
    cudaStreamSynchronize(stream);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    bool right = true;
    for (int i = 0; i < kCount; i++) right &= out[i] == ((100 + i) ^ 1);
    printf("the rates are %s\n", right ? "right" : "wrong");
    cudaGraphExecDestroy(recorded);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    cudaFree(d_rate);
    cudaFree(d_out);
}

// Expect graph-uses-freed-host-memory: was freed at
