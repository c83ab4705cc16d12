// Times the emulator's vectorAdd beside a plain loop. Usage: emulator-bench [ELEMENTS]
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "primer/buffer.hpp"
#include "primer/compare.hpp"
#include "primer/grid.hpp"
#include "primer/timer.hpp"

// In a file of its own, so that it is optimised and unwatched also when this one is checked.
void plainAdd(const std::vector<float>& a, const std::vector<float>& b, std::vector<float>& sum);

__global__ void add(const float* a, const float* b, float* sum, int size) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) sum[i] = a[i] + b[i];
}

int main(int argc, char** argv) {
    const long size = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1 << 24;
    if (size < 1 || size > 1 << 28) {
        std::fprintf(stderr, "ELEMENTS must be from 1 to %d\n", 1 << 28);
        return 2;
    }
    std::vector<float> a(size);
    std::vector<float> b(size);
    std::vector<float> expected(size);
    for (long i = 0; i < size; ++i) b[size - 1 - i] = a[i] = static_cast<float>(i % 9973);
    const primer::DeviceBuffer<float> deviceA(a);
    const primer::DeviceBuffer<float> deviceB(b);
    primer::DeviceBuffer<float> sum(size);

    const double loop = primer::timeOnCpu([&] { plainAdd(a, b, expected); }).seconds;
    const double kernel = primer::timeOnCpu([&] {
                              add<<<primer::blocksFor(size, 256), 256>>>(
                                  deviceA.data(), deviceB.data(), sum.data(), size);
                              PRIMER_CHECK_LAUNCH();
                          }).seconds;
    const primer::Verdict verdict = primer::compare(sum.download(), expected);
    if (!verdict.passed) {
        std::fprintf(stderr, "%s\n", verdict.message.c_str());
        return 1;
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%ld elements: loop %.1f ms, kernel %.1f ms, %.1f x; peak memory %ld MiB\n", size,
                loop * 1e3, kernel * 1e3, kernel / loop, usage.ru_maxrss >> 10);
}
