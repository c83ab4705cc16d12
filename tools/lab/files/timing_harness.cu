// Times one call of a lab's function on each input, and saves the results of that very call. So an
// answer gains nothing by remembering a result, or by skipping work.
// The fastest time and the card's figures go to the file that PRIMER_TIMING_JSON names.
#include <chrono>

#include "harness.hpp"

namespace harness {

int attribute(cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, 0));
    return value;
}

__global__ void fill(size_t count, int* data) {
    const size_t step = static_cast<size_t>(gridDim.x) * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) data[i] = 0;
}

class Stopwatch {
public:
    Stopwatch() : scratchCount_(size_t{2} * attribute(cudaDevAttrL2CacheSize) / sizeof(int)) {
        check(cudaMalloc(&scratch_, scratchCount_ * sizeof(int)));
        check(cudaEventCreate(&start_));
        check(cudaEventCreate(&stop_));
    }

    // First it keeps the GPU busy for a while. That raises an idle card's clock, and pushes the
    // inputs out of the L2 cache.
    void start() {
        using Clock = std::chrono::steady_clock;
        const auto warmEnough = Clock::now() + std::chrono::milliseconds(20);
        do {
            check(cudaEventRecord(start_));
            fill<<<1024, 256>>>(scratchCount_, scratch_);
            stop();
        } while (Clock::now() < warmEnough);
        check(cudaEventRecord(start_));
    }

    // An event alone would not wait for work in a non-blocking stream.
    void stop() {
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
        check(cudaEventRecord(stop_));
    }

    double seconds() const {
        float milliseconds = 0;
        check(cudaEventSynchronize(stop_));
        check(cudaEventElapsedTime(&milliseconds, start_, stop_));
        return milliseconds / 1e3;
    }

private:
    size_t scratchCount_;
    int* scratch_ = nullptr;
    cudaEvent_t start_ = nullptr;
    cudaEvent_t stop_ = nullptr;
};

double timeCase(Stopwatch& stopwatch, int stage, const char* input, const char* output) {
    Argument arguments[kMaxArguments] = {};
    const int count = load(input, arguments);
    void* snapshots[kMaxArguments] = {};
    for (int i = 0; i < count; ++i) {
        if (arguments[i].isResult) check(cudaMalloc(&snapshots[i], arguments[i].room()));
    }

    stopwatch.start();
    call(stage, arguments);
    stopwatch.stop();

    // A copy within the GPU is quick. During the slow copy to the host, another CPU thread of the
    // answer's would have time to do the work.
    for (int i = 0; i < count; ++i) {
        if (!arguments[i].isResult) continue;
        check(cudaMemcpyAsync(snapshots[i], arguments[i].data(), arguments[i].bytes,
                              cudaMemcpyDefault),
              kFreedArray);
    }
    for (int i = 0; i < count; ++i) {
        if (!arguments[i].isResult) continue;
        check(cudaMemcpy(arguments[i].host, snapshots[i], arguments[i].bytes,
                         cudaMemcpyDeviceToHost));
        check(cudaFree(snapshots[i]));
    }
    save(output, arguments, count);
    for (const Argument& argument : arguments) release(argument);
    return stopwatch.seconds();
}

void report(double seconds) {
    const char* path = getenv("PRIMER_TIMING_JSON");
    FILE* file = path != nullptr ? fopen(path, "w") : nullptr;
    require(file != nullptr, "cannot write", "the timing");
    fprintf(file,
            R"({"seconds": %.9g, "capability": %d, "multiprocessors": %d, "clockKhz": %d,
                "memoryClockKhz": %d, "memoryBusBits": %d, "isIntegrated": %d})",
            seconds,
            10 * attribute(cudaDevAttrComputeCapabilityMajor) +
                attribute(cudaDevAttrComputeCapabilityMinor),
            attribute(cudaDevAttrMultiProcessorCount), attribute(cudaDevAttrClockRate),
            attribute(cudaDevAttrMemoryClockRate), attribute(cudaDevAttrGlobalMemoryBusWidth),
            attribute(cudaDevAttrIntegrated));
    require(fclose(file) == 0, "cannot write", "the timing");
}

}  // namespace harness

int main(int argc, char** argv) {
    harness::Stopwatch stopwatch;
    if (argc == 1) {  // with no cases, it only tries the device
        stopwatch.start();
        return 0;
    }
    double fastest = 0;
    for (int i = 1; i + 2 < argc; i += 3) {
        const double seconds =
            harness::timeCase(stopwatch, atoi(argv[i]), argv[i + 1], argv[i + 2]);
        if (i == 1 || seconds < fastest) fastest = seconds;
    }
    harness::report(fastest);
    return 0;
}
