// Many streams read one value at once, and then the default stream changes it. The arguments are
// the number of streams, and the one stream that it does not wait for.
#include <sys/resource.h>

#include <cstdio>
#include <vector>

__device__ int step, total;

__global__ void add() {
    atomicAdd(&total, step);
}

__global__ void setStep(int value) {
    step = value;
}

int main(int /*argc*/, char** argv) {
    std::vector<cudaStream_t> streams(atoi(argv[1]));
    const int forgotten = atoi(argv[2]);
    for (cudaStream_t& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaEvent_t fork, join;
    cudaEventCreate(&fork, cudaEventDisableTiming);
    cudaEventCreate(&join, cudaEventDisableTiming);
    for (const int value : {1, 2, 3}) {
        setStep<<<1, 1>>>(value);
        cudaEventRecord(fork);
        for (int i = 0; i < int(streams.size()); ++i) {
            cudaStreamWaitEvent(streams[i], fork);
            add<<<1, 1, 0, streams[i]>>>();
            cudaEventRecord(join, streams[i]);
            if (i != forgotten) cudaStreamWaitEvent(nullptr, join);
        }
    }
    setStep<<<1, 1>>>(1);
    add<<<1, 1>>>();
    int sum = 0;
    cudaMemcpyFromSymbol(&sum, total, sizeof(sum));
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%d %s", sum, usage.ru_maxrss < 300000 ? "small" : "large");
}
