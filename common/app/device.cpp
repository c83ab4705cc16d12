#include "app/device.hpp"

#include <cmath>
#include <stdexcept>

#include "app/host.hpp"
#include "app/peaks.hpp"
#include "primer/backend.hpp"
#include "primer/check.hpp"
#include "primer/grid.hpp"

namespace primer::app {
namespace {

template <typename T>
Json valueOrNull(const std::optional<T>& value, T unit = 1) {
    return value ? Json(*value / unit) : Json();
}

Footprint freeMemory() {
    size_t freeBytes = 0;
    size_t totalBytes = 0;
    PRIMER_CHECK(cudaMemGetInfo(&freeBytes, &totalBytes));
    return {static_cast<double>(freeBytes), static_cast<double>(availableHostBytes())};
}

// An integrated GPU takes its memory from the host's.
Footprint effective(const Device& device, Footprint needed) {
    if (device.integrated || kEmulated) needed.host += needed.device;
    return needed;
}

void requireAtMost(uint64_t asked, cudaDeviceAttr limitAttribute, const char* what) {
    const uint64_t limit = deviceAttribute(limitAttribute);
    if (asked <= limit) return;
    throw std::runtime_error("cannot launch " + std::to_string(asked) + " " + what +
                             ": this GPU's limit is " + std::to_string(limit));
}

}  // namespace

std::optional<int> Device::coresPerMultiprocessor() const {
    return app::coresPerMultiprocessor(major * 10 + minor);
}

std::optional<int> Device::cores() const {
    const std::optional<int> each = coresPerMultiprocessor();
    if (!each) return std::nullopt;
    return *each * multiprocessors;
}

std::optional<double> Device::peakBytesPerSecond() const {
    return app::peakBytesPerSecond(memoryClockKhz, busBits, integrated);
}

std::optional<double> Device::peakFlopsPerSecond() const {
    return app::peakFlopsPerSecond(major * 10 + minor, multiprocessors, clockKhz);
}

std::string Device::computeCapability() const {
    return format("%d.%d", major, minor);
}

Json Device::toJson() const {
    return {{"index", index},
            {"name", name},
            {"compute_capability", computeCapability()},
            {"multiprocessors", multiprocessors},
            {"cuda_cores", valueOrNull(cores())},
            {"clock_mhz", clockKhz / 1e3},
            {"memory_clock_mhz", memoryClockKhz / 1e3},
            {"memory_bus_bits", busBits},
            {"memory_bytes", memoryBytes},
            {"l2_bytes", l2Bytes},
            {"shared_bytes_per_block", sharedBytesPerBlock},
            {"integrated", integrated},
            {"peak_gb_per_s", valueOrNull(peakBytesPerSecond(), 1e9)},
            {"peak_fp32_gflop_per_s", valueOrNull(peakFlopsPerSecond(), 1e9)}};
}

int deviceCount() {
    int count = 0;
    try {
        PRIMER_CHECK(cudaGetDeviceCount(&count));
    } catch (const CudaError& error) {
        // The first call fails because of the machine, not the program.
        throw CudaError(
            error.code(),
            std::string(error.what()) +
                "\n  To find the cause on this machine, run doctor (./quickstart doctor).");
    }
    return count;
}

Device describeDevice(int index) {
    const int count = deviceCount();
    if (index >= count) {
        throw std::runtime_error(
            format("there is no device %d: this machine has %d, numbered from 0", index, count));
    }
    cudaDeviceProp properties{};
    PRIMER_CHECK(cudaGetDeviceProperties(&properties, index));
    Device device;
    device.index = index;
    device.name = properties.name;
    device.major = properties.major;
    device.minor = properties.minor;
    device.multiprocessors = properties.multiProcessorCount;
    device.busBits = properties.memoryBusWidth;
    device.l2Bytes = properties.l2CacheSize;
    device.memoryBytes = properties.totalGlobalMem;
    device.sharedBytesPerBlock = properties.sharedMemPerBlock;
    device.integrated = properties.integrated != 0;
    // CUDA 13 took the clocks out of cudaDeviceProp; the attributes work in every version.
    PRIMER_CHECK(cudaDeviceGetAttribute(&device.clockKhz, cudaDevAttrClockRate, index));
    PRIMER_CHECK(cudaDeviceGetAttribute(&device.memoryClockKhz, cudaDevAttrMemoryClockRate, index));
    return device;
}

Device selectDevice(int index) {
    Device device = describeDevice(index);
    PRIMER_CHECK(cudaSetDevice(index));
    return device;
}

Device selectDevice(int index, Report& report) {
    Device device = selectDevice(index);
    report.set("device", device.toJson());
    report.print("Device %d: %s\n", index, device.name.c_str());
    announceEmulator(report);
    return device;
}

void announceEmulator(const Report& report) {
    if (kEmulated)
        report.print("Emulated on the CPU: results are checked, and nothing is timed.\n");
}

void requireMemory(const Device& device, Footprint needed) {
    const auto require = [](double bytes, double free, const char* kind) {
        if (bytes <= free) return;
        throw std::runtime_error(
            format("this needs %s of %s memory, and %s is free: use a smaller size",
                   bytesText(bytes).c_str(), kind, bytesText(free).c_str()));
    };
    const Footprint free = freeMemory();
    require(needed.device, free.device, "device");
    require(effective(device, needed).host, free.host, "host");
}

size_t defaultSize(const Device& device, size_t onGpu, size_t onEmulator, Footprint perElement) {
    const Footprint free = freeMemory();
    const Footprint each = effective(device, perElement);
    const auto fits = [&](double size) {
        return size * each.device <= free.device / 3 && size * each.host <= free.host / 3;
    };
    size_t size = kEmulated ? onEmulator : onGpu;
    while (size > 1 && !fits(static_cast<double>(size))) size /= 2;
    return size;
}

size_t defaultSide(const Device& device, size_t onGpu, size_t onEmulator, Footprint perElement) {
    const size_t elements = defaultSize(device, onGpu * onGpu, onEmulator * onEmulator, perElement);
    return static_cast<size_t>(std::sqrt(static_cast<double>(elements)));
}

void requireLaunchable(Shape blocks, Shape threads) {
    const bool flat = threads.y == 1 && threads.z == 1;
    if (!flat) {
        requireAtMost(threads.x, cudaDevAttrMaxBlockDimX, "threads per block in x");
        requireAtMost(threads.y, cudaDevAttrMaxBlockDimY, "threads per block in y");
        requireAtMost(threads.z, cudaDevAttrMaxBlockDimZ, "threads per block in z");
    }
    requireAtMost(threads.x * threads.y * threads.z, cudaDevAttrMaxThreadsPerBlock,
                  "threads per block");
    requireAtMost(blocks.x, cudaDevAttrMaxGridDimX, "blocks in x");
    requireAtMost(blocks.y, cudaDevAttrMaxGridDimY, "blocks in y");
    requireAtMost(blocks.z, cudaDevAttrMaxGridDimZ, "blocks in z");
}

}  // namespace primer::app
