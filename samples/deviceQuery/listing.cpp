#include "listing.hpp"

#include <cuda_runtime.h>

#include <algorithm>
#include <optional>

#include "primer/check.hpp"

namespace device_query {
namespace {

using primer::app::Device;
using primer::app::format;

std::string line(const std::string& label, const std::string& value) {
    return format("  %-46s %s\n", label.c_str(), value.c_str());
}

std::string bytes(size_t count) {
    return format("%zu bytes", count);
}

const char* yesOrNo(bool flag) {
    return flag ? "Yes" : "No";
}

int attribute(cudaDeviceAttr which, int device) {
    int value = 0;
    PRIMER_CHECK(cudaDeviceGetAttribute(&value, which, device));
    return value;
}

std::string listTextures(const cudaDeviceProp& p) {
    return line(
               "Maximum Texture Dimension Size (x,y,z)",
               format("1D=(%d), 2D=(%d, %d), 3D=(%d, %d, %d)", p.maxTexture1D, p.maxTexture2D[0],
                      p.maxTexture2D[1], p.maxTexture3D[0], p.maxTexture3D[1], p.maxTexture3D[2])) +
           line("Maximum Layered 1D Texture Size, (num) layers",
                format("1D=(%d), %d layers", p.maxTexture1DLayered[0], p.maxTexture1DLayered[1])) +
           line("Maximum Layered 2D Texture Size, (num) layers",
                format("2D=(%d, %d), %d layers", p.maxTexture2DLayered[0], p.maxTexture2DLayered[1],
                       p.maxTexture2DLayered[2]));
}

std::string listLimits(const cudaDeviceProp& p) {
    using std::to_string;
    return line("Total amount of constant memory:", bytes(p.totalConstMem)) +
           line("Total amount of shared memory per block:", bytes(p.sharedMemPerBlock)) +
           line("Total shared memory per multiprocessor:", bytes(p.sharedMemPerMultiprocessor)) +
           line("Total number of registers available per block:", to_string(p.regsPerBlock)) +
           line("Warp size:", to_string(p.warpSize)) +
           line("Maximum number of threads per multiprocessor:",
                to_string(p.maxThreadsPerMultiProcessor)) +
           line("Maximum number of threads per block:", to_string(p.maxThreadsPerBlock)) +
           format("  Max dimension size of a thread block (x,y,z): (%d, %d, %d)\n",
                  p.maxThreadsDim[0], p.maxThreadsDim[1], p.maxThreadsDim[2]) +
           format("  Max dimension size of a grid size    (x,y,z): (%d, %d, %d)\n",
                  p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2]) +
           line("Maximum memory pitch:", bytes(p.memPitch)) +
           line("Texture alignment:", bytes(p.textureAlignment));
}

std::string listFeatures(const cudaDeviceProp& p, int device) {
    return line("Concurrent copy and kernel execution:",
                format("%s with %d copy engine(s)", yesOrNo(p.asyncEngineCount),
                       p.asyncEngineCount)) +
           line("Run time limit on kernels:",
                yesOrNo(attribute(cudaDevAttrKernelExecTimeout, device))) +
           line("Integrated GPU sharing Host Memory:", yesOrNo(p.integrated)) +
           line("Support host page-locked memory mapping:", yesOrNo(p.canMapHostMemory)) +
           line("Alignment requirement for Surfaces:", yesOrNo(p.surfaceAlignment)) +
           line("Device has ECC support:", p.ECCEnabled ? "Enabled" : "Disabled") +
           line("Device supports Unified Addressing (UVA):", yesOrNo(p.unifiedAddressing)) +
           line("Device supports Managed Memory:", yesOrNo(p.managedMemory)) +
           line("Device supports Compute Preemption:", yesOrNo(p.computePreemptionSupported)) +
           line("Supports Cooperative Kernel Launch:", yesOrNo(p.cooperativeLaunch)) +
           format("  Device PCI Domain ID / Bus ID / location ID:   %d / %d / %d\n", p.pciDomainID,
                  p.pciBusID, p.pciDeviceID);
}

const char* computeMode(int device) {
    switch (attribute(cudaDevAttrComputeMode, device)) {
    case cudaComputeModeDefault:
        return "Default (multiple host threads can use ::cudaSetDevice() with device "
               "simultaneously)";
    case cudaComputeModeProhibited:
        return "Prohibited (no process may use this device)";
    case cudaComputeModeExclusiveProcess:
        return "Exclusive Process (one process at a time may use this device)";
    default:
        return "Unknown";
    }
}

}  // namespace

Versions cudaVersions() {
    int driver = 0;
    int runtime = 0;
    PRIMER_CHECK(cudaDriverGetVersion(&driver));
    PRIMER_CHECK(cudaRuntimeGetVersion(&runtime));
    return {primer::versionText(driver), primer::versionText(runtime)};
}

std::string listSpeeds(const Device& device) {
    const std::optional<int> each = device.coresPerMultiprocessor();
    const std::optional<double> bandwidth = device.peakBytesPerSecond();
    const std::optional<double> flops = device.peakFlopsPerSecond();
    return line(format("(%03d) Multiprocessors, (%s) CUDA Cores/MP:", device.multiprocessors,
                       each ? format("%03d", *each).c_str() : "unknown"),
                each ? format("%d CUDA Cores", *each * device.multiprocessors)
                     : "unknown CUDA Cores") +
           line("GPU Max Clock rate:",
                format("%.0f MHz (%.2f GHz)", device.clockKhz / 1e3, device.clockKhz / 1e6)) +
           line("Memory Clock rate:", format("%.0f Mhz", device.memoryClockKhz / 1e3)) +
           line("Memory Bus Width:", format("%d-bit", device.busBits)) +
           line("Peak memory bandwidth:",
                bandwidth ? format("%.1f GB/s", *bandwidth / 1e9) : "unknown") +
           line("Peak FP32 rate:", flops ? format("%.1f GFLOP/s", *flops / 1e9) : "unknown");
}

std::string listDevice(const Device& device) {
    cudaDeviceProp properties{};
    PRIMER_CHECK(cudaGetDeviceProperties(&properties, device.index));
    const Versions versions = cudaVersions();
    return format("Device %d: \"%s\"\n", device.index, device.name.c_str()) +
           line("CUDA Driver Version / Runtime Version",
                versions.driver + " / " + versions.runtime) +
           line("CUDA Capability Major/Minor version number:", device.computeCapability()) +
           line("Total amount of global memory:",
                format("%.0f MBytes (%zu bytes)",
                       static_cast<double>(device.memoryBytes) / (1 << 20),
                       properties.totalGlobalMem)) +
           listSpeeds(device) + line("L2 Cache Size:", bytes(device.l2Bytes)) +
           listTextures(properties) + listLimits(properties) +
           listFeatures(properties, device.index) +
           format("  Compute Mode:\n     < %s >\n", computeMode(device.index));
}

std::vector<int> peersOf(int device) {
    std::vector<int> peers;
    for (int other = 0; other < primer::app::deviceCount(); ++other) {
        int canAccess = 0;
        if (other != device) PRIMER_CHECK(cudaDeviceCanAccessPeer(&canAccess, device, other));
        if (canAccess) peers.push_back(other);
    }
    return peers;
}

std::string listPeerAccess(const std::vector<Device>& devices,
                           const std::vector<std::vector<int>>& peers) {
    std::string text;
    for (size_t i = 0; i < devices.size(); ++i) {
        const Device& from = devices[i];
        for (const Device& to : devices) {
            if (to.index == from.index) continue;
            text += format("> Peer access from %s (GPU%d) -> %s (GPU%d) : %s\n", from.name.c_str(),
                           from.index, to.name.c_str(), to.index,
                           yesOrNo(std::count(peers[i].begin(), peers[i].end(), to.index) > 0));
        }
    }
    return text;
}

}  // namespace device_query
