#include "runtime/device_library.hpp"

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "runtime/device.hpp"
#include "runtime/observer.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {
namespace {

std::string* unshownOutput = nullptr;

void warnOfUnshownOutput() {
    if (unshownOutput->empty()) return;
    std::fputs(
        "warning: a kernel's printf output was lost, as it would be on a GPU, because the program "
        "ended without waiting for it. Call cudaDeviceSynchronize() after the launch.\n",
        stderr);
}

void keep(const char* text) {
    if (unshownOutput == nullptr) {
        unshownOutput = new std::string;
        std::atexit(warnOfUnshownOutput);
    }
    *unshownOutput += text;
}

}  // namespace

void flushDeviceOutput() {
    if (unshownOutput == nullptr) return;
    std::fwrite(unshownOutput->data(), 1, unshownOutput->size(), stdout);
    unshownOutput->clear();
}

int device::printf(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char* text = nullptr;
    const int length =
        inKernel() ? vasprintf(&text, format, arguments) : std::vprintf(format, arguments);
    va_end(arguments);
    if (inKernel() && length >= 0) {
        {
            const Unwatched unwatched;
            keep(text);
            std::free(text);
        }
        stepWithWarp();  // a warp prints its first lines together, then its second
    }
    return length;
}

void* device::malloc(size_t bytes) {
    if (!inKernel()) return std::malloc(bytes);
    const Unwatched unwatched;
    const Region* region = memory().allocate(bytes, Space::Device, __builtin_return_address(0));
    return region == nullptr ? nullptr : region->start;
}

void device::free(void* pointer) {
    const Unwatched unwatched;
    if (!inKernel()) {
        std::free(pointer);
    } else if (Region* region = memory().find(pointer);
               region != nullptr && region->freedAt == nullptr) {
        memory().release(*region, __builtin_return_address(0));
    }
}

void device::assertFailed(const char* test, const char* file, unsigned line, const char* function) {
    if (!inKernel()) {
        std::fprintf(stderr, "%s:%u: %s: Assertion `%s' failed.\n", file, line, function, test);
        std::abort();
    }
    std::fprintf(stderr,
                 "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", file,
                 line, function, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y,
                 threadIdx.z, test);
    failKernel(cudaErrorAssert);
    throw ThreadStopped{};
}

void trap() {
    failKernel(cudaErrorLaunchFailure);
    throw ThreadStopped{};
}

long long clockTicks() {
    return std::chrono::steady_clock::now().time_since_epoch().count();
}

}  // namespace primer::emulator
