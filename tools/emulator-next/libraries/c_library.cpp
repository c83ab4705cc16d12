// printf, malloc, assert and the clock in device code.
#include <printf.h>

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "model/device.hpp"
#include "model/device_output.hpp"
#include "model/memory.hpp"
#include "model/observer.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {

int device::printf(PrintPlace place, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char* text = nullptr;
    const int length =
        inKernel() ? vasprintf(&text, format, arguments) : std::vprintf(format, arguments);
    va_end(arguments);
    if (!inKernel() || length < 0) return length;
    waitToPrint(place);
    {
        const Unwatched unwatched;
        keepDeviceOutput(running, text);
        std::free(text);
    }
    return static_cast<int>(parse_printf_format(format, 0, nullptr));  // a GPU counts arguments
}

void* device::malloc(size_t bytes) {
    if (!inKernel()) return std::malloc(bytes);
    const Unwatched unwatched;
    const std::lock_guard lock(memory().mutex);
    Device& device = machine().devices[running.operation->stream.device];
    device.hasUsedHeap = true;
    const Region* region = memory().allocate(
        {bytes, Space::Device, Region::Origin::Heap, device.number, __builtin_return_address(0)});
    return region == nullptr ? nullptr : region->start;
}

void device::free(void* pointer) {
    deleteObject(pointer, __builtin_return_address(0));
}

void device::deleteObject(void* pointer, const void* site) {
    if (!Memory::reserved.holds(pointer) || !inKernel()) {
        std::free(pointer);
    } else if (Region* region = memory().find(pointer); region != nullptr && region->isLive()) {
        const Unwatched unwatched;
        memory().release(*region, site);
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
    notify(&ThreadObserver::threadPaused);
    endThread(cudaErrorAssert);
}

void trap() {
    notify(&ThreadObserver::threadPaused);
    endThread(cudaErrorLaunchFailure);
}

long long clockTicks() {
    return std::chrono::steady_clock::now().time_since_epoch().count();
}

}  // namespace primer::emulator
