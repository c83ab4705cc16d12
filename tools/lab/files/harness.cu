// The harness for a GPU. If PRIMER_LAB_REQUEST names a file, it also times each call, and writes
// the fastest time and the card's figures there. Each call has inputs of its own, and its results
// are marked. So an answer gains nothing by remembering a result, or by skipping work.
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

    void time(int stage, Argument* arguments) {
        Argument* const end = arguments + kMaxArguments;
        for (Argument* each = arguments; each != end; ++each) {
            if (each->isResult) check(cudaMalloc(&each->snapshot, each->room()));
        }
        start();
        call(stage, arguments);
        stop();
        // A copy within the GPU is quick. During the slow copy to the host, another CPU thread of
        // the answer's would have time to do the work.
        for (Argument* each = arguments; each != end; ++each) {
            if (each->isResult)
                check(cudaMemcpyAsync(each->snapshot, each->data(), each->bytes, cudaMemcpyDefault),
                      kFreedArray);
        }
        float milliseconds = 0;
        check(cudaEventSynchronize(stop_));
        check(cudaEventElapsedTime(&milliseconds, start_, stop_));
        if (fastest_ == 0 || milliseconds < fastest_) fastest_ = milliseconds;
    }

    std::string report() const {
        char text[300];
        snprintf(text, sizeof(text),
                 R"({"seconds": %.9g, "capability": %d, "multiprocessors": %d, "clockKhz": %d,
                     "memoryClockKhz": %d, "memoryBusBits": %d, "isIntegrated": %d})",
                 fastest_ / 1e3,
                 10 * attribute(cudaDevAttrComputeCapabilityMajor) +
                     attribute(cudaDevAttrComputeCapabilityMinor),
                 attribute(cudaDevAttrMultiProcessorCount), attribute(cudaDevAttrClockRate),
                 attribute(cudaDevAttrMemoryClockRate), attribute(cudaDevAttrGlobalMemoryBusWidth),
                 attribute(cudaDevAttrIntegrated));
        return text;
    }

private:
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

    size_t scratchCount_;
    int* scratch_ = nullptr;
    cudaEvent_t start_ = nullptr;
    cudaEvent_t stop_ = nullptr;
    float fastest_ = 0;  // in milliseconds
};

}  // namespace harness

int main(int argc, char** argv) {
    using namespace harness;
    const std::string reportFile = request();
    Cipher cipher(kKey, reportFile);
    if (argc == 1) {  // with no cases, it only tries the device
        fill<<<1, 1>>>(0, nullptr);
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
    } else if (reportFile.empty()) {
        for (int i = 1; i + 2 < argc; i += 3) runCase(argv + i, cipher, call);
    } else {
        Stopwatch stopwatch;
        const auto time = [&](int stage, Argument* all) { stopwatch.time(stage, all); };
        for (int i = 1; i + 2 < argc; i += 3) runCase(argv + i, cipher, time);
        require(writeFile(reportFile.c_str(), cipher.encrypt(stopwatch.report())), "cannot write",
                "the timing");
    }
    return 0;
}
