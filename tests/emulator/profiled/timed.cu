// Times several pieces of work with events, and prints the microseconds as JSON.
#include <unistd.h>

#include <chrono>
#include <cstdio>

constexpr int kSize = 1 << 20;

__global__ void copyWithStride(int stride, const float* in, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int place = i * stride % kSize + i * stride / kSize;
    out[place] = in[place];
}

// The other blocks end at once, if `onlyBlock` names one.
__global__ void iterate(int turns, int onlyBlock, float* out) {
    if (onlyBlock >= 0 && blockIdx.x != onlyBlock) turns = 40;
    float x = threadIdx.x;
    for (int i = 0; i < turns; ++i) x = x * x + 0.25F;
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

// Its checks, and the array that they keep in local memory, make a checked build far longer.
__device__ int launches;
__global__ void sumWindows(int rows, const float* in, float* out) {
    float sums[8] = {};
    for (int row = 0; row < rows; ++row) {
        for (int i = 0; i < 8; ++i) sums[i] += in[row * rows + i] * static_cast<float>(row + i);
    }
    for (int i = 0; i < 8; ++i) out[i * 64 + threadIdx.x] = sums[i];
    if (threadIdx.x == 0) printf("\"launch %d\": true,\n", ++launches);
}

template <typename Work>
void show(const char* name, Work work) {
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, stop);
    printf("\"%s\": %.1f,\n", name, 1e3 * milliseconds);
}

int main() {
    float *in, *out, *pinned;
    cudaMalloc(&in, 4 * kSize);
    cudaMalloc(&out, 4 * kSize);
    cudaMallocHost(&pinned, 8 * kSize);
    cudaMemset(in, 0, 4 * kSize);
    cudaMemset(pinned, 0, 8 * kSize);
    cudaStream_t streams[2];
    for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);

    // These use up what the program may follow, beyond each kernel's first launches.
    cudaEvent_t event;
    cudaEventCreate(&event);
    for (int i = 0; i < 60; ++i) iterate<<<4, 1024>>>(i, -1, out);

    puts("{");
    const auto before = std::chrono::steady_clock::now();
    show("coalesced", [&] { copyWithStride<<<kSize / 256, 256>>>(1, in, out); });
    show("strided", [&] { copyWithStride<<<kSize / 256, 256>>>(32, in, out); });
    show("strided again", [&] { copyWithStride<<<kSize / 256, 256>>>(32, in, out); });
    show("short loop", [&] { iterate<<<1, 32>>>(20'000, -1, out); });
    show("long loop", [&] { iterate<<<1, 32>>>(200'000, -1, out); });
    show("one long block", [&] { iterate<<<500, 32>>>(200'000, 123, out); });
    show("windows", [&] { sumWindows<<<1, 64>>>(300, in, out); });
    for (int rows = 301; rows < 310; ++rows) sumWindows<<<1, 64>>>(rows, in, out);
    show("windows, not followed", [&] { sumWindows<<<1, 64>>>(600, in, out); });
    for (const int second : {0, 1}) {
        show(second == 0 ? "one stream" : "two streams", [&] {
            cudaMemcpyAsync(in, pinned, 4 * kSize, cudaMemcpyDefault, streams[0]);
            cudaMemcpyAsync(pinned + kSize, out, 4 * kSize, cudaMemcpyDefault, streams[second]);
        });
    }

    const auto launchMany = [&] {
        for (int i = 0; i < 100; ++i) iterate<<<1, 32, 0, streams[0]>>>(1, -1, out);
    };
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
    launchMany();
    cudaStreamEndCapture(streams[0], &graph);
    cudaGraphInstantiate(&executable, graph);
    show("launches", launchMany);
    show("graph", [&] { cudaGraphLaunch(executable, streams[0]); });
    show("host", [] { usleep(20'000); });
    const bool hasAdvanced = std::chrono::steady_clock::now() > before;
    printf("\"host clock advances\": %s}\n", hasAdvanced ? "true" : "false");
    return cudaDeviceSynchronize();
}
