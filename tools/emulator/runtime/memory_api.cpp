// cudaMalloc, cudaMemcpy and their relatives.
#include <cstring>

#include "runtime/device.hpp"
#include "runtime/memory.hpp"
#include "runtime/observer.hpp"

#define PRIMER_CALLER __builtin_return_address(0)

using namespace primer::emulator;

namespace {

cudaError_t allocate(void** pointer, size_t bytes, Space space, const void* site) {
    if (pointer == nullptr) return finishCallIf(false);
    const DeviceLock lock;
    const Region* region = bytes == 0 ? nullptr : memory().allocate(bytes, space, site);
    *pointer = region == nullptr ? nullptr : region->start;
    return finishCallIf(region != nullptr || bytes == 0, cudaErrorMemoryAllocation);
}

cudaError_t allocateRows(void** pointer, size_t* pitch, size_t width, size_t rows,
                         const void* site) {
    constexpr size_t kAlignment = 512;
    if (pitch == nullptr || width > deviceProperties().memPitch) return finishCallIf(false);
    *pitch = (width + kAlignment - 1) / kAlignment * kAlignment;
    size_t bytes = 0;
    return allocate(pointer, __builtin_mul_overflow(*pitch, rows, &bytes) ? SIZE_MAX : bytes,
                    Space::Device, site);
}

cudaError_t release(void* pointer, bool pinned, const void* site) {
    const DeviceLock lock;
    if (pointer == nullptr) return finishCall();
    synchronise();
    Region* region = memory().find(pointer);
    const bool valid = region != nullptr && region->start == pointer && region->name == nullptr &&
                       region->freedAt == nullptr && (region->space == Space::Pinned) == pinned;
    if (valid) memory().release(*region, site);
    return finishCallIf(valid);
}

bool isUsable(const void* pointer, size_t bytes, bool mustBeOnDevice, const void* site) {
    const Region* region = memory().find(pointer);
    if (region == nullptr) return pointer != nullptr && !mustBeOnDevice;
    if (region->freedAt != nullptr) notify(&Observer::copiedFreedMemory, *region, site);
    return region->freedAt == nullptr && region->holds(pointer, bytes);
}

void noteWrite(void* to, size_t bytes) {
    if (Region* region = memory().find(to)) {
        notify(&Observer::hostWrote, *region,
               static_cast<size_t>(static_cast<char*>(to) - region->start), bytes);
    }
}

struct Rows {
    size_t width;
    size_t height = 1;

    size_t span(size_t pitch) const { return pitch * (height - 1) + width; }
};

cudaError_t copy(void* to, size_t toPitch, const void* from, size_t fromPitch, Rows rows,
                 cudaMemcpyKind kind, const void* site, cudaStream_t stream = nullptr) {
    const DeviceLock lock;
    if (kind > cudaMemcpyDefault) return finishCall(cudaErrorInvalidMemcpyDirection);
    if (!isValidStream(stream)) return finishCall(cudaErrorInvalidResourceHandle);
    if (rows.width == 0 || rows.height == 0) return finishCall();
    if (rows.width > toPitch || rows.width > fromPitch)
        return finishCall(cudaErrorInvalidPitchValue);
    const bool within = kind == cudaMemcpyDeviceToDevice;
    if (!isUsable(to, rows.span(toPitch), within || kind == cudaMemcpyHostToDevice, site) ||
        !isUsable(from, rows.span(fromPitch), within || kind == cudaMemcpyDeviceToHost, site)) {
        return finishCallIf(false);
    }
    for (size_t row = 0; row < rows.height && !kernelHasFailed(); ++row) {
        char* target = static_cast<char*>(to) + row * toPitch;
        std::memmove(target, static_cast<const char*>(from) + row * fromPitch, rows.width);
        noteWrite(target, rows.width);
    }
    return finishCall();
}

cudaError_t fill(void* to, size_t pitch, int value, Rows rows, const void* site) {
    const DeviceLock lock;
    if (rows.width == 0 || rows.height == 0) return finishCall();
    if (rows.width > pitch || !isUsable(to, rows.span(pitch), true, site))
        return finishCallIf(false);
    for (size_t row = 0; row < rows.height; ++row) {
        char* target = static_cast<char*>(to) + row * pitch;
        std::memset(target, value, rows.width);
        noteWrite(target, rows.width);
    }
    return finishCall();
}

cudaError_t requireManaged(const void* pointer, size_t bytes) {
    const Region* region = memory().find(pointer);
    return finishCallIf(region != nullptr && region->space == Space::Managed &&
                        region->holds(pointer, bytes));
}

}  // namespace

cudaError_t primer::emulator::findSymbol(const volatile void* symbol, void** address,
                                         size_t* bytes) {
    const Region* region = memory().find(const_cast<const void*>(symbol));
    if (region == nullptr || region->name == nullptr || region->start != symbol)
        return finishCall(cudaErrorInvalidSymbol);
    if (address != nullptr) *address = region->start;
    if (bytes != nullptr) *bytes = region->bytes;
    return finishCall();
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return allocate(pointer, bytes, Space::Device, PRIMER_CALLER);
}
cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t /*stream*/) {
    return allocate(pointer, bytes, Space::Device, PRIMER_CALLER);
}
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned /*flags*/) {
    return allocate(pointer, bytes, Space::Managed, PRIMER_CALLER);
}
cudaError_t cudaMallocHost(void** pointer, size_t bytes, unsigned /*flags*/) {
    return allocate(pointer, bytes, Space::Pinned, PRIMER_CALLER);
}
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
    return allocate(pointer, bytes, Space::Pinned, PRIMER_CALLER);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    return allocateRows(pointer, pitch, width, height, PRIMER_CALLER);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    *pointer = {nullptr, 0, extent.width, extent.height};
    return allocateRows(&pointer->ptr, &pointer->pitch, extent.width, extent.height * extent.depth,
                        PRIMER_CALLER);
}

cudaError_t cudaFree(void* pointer) {
    return release(pointer, false, PRIMER_CALLER);
}
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) {
    return release(pointer, false, PRIMER_CALLER);
}
cudaError_t cudaFreeHost(void* pointer) {
    return release(pointer, true, PRIMER_CALLER);
}

cudaError_t cudaHostGetDevicePointer(void** pointer, void* onHost, unsigned /*flags*/) {
    const Region* region = memory().find(onHost);
    *pointer = region != nullptr && region->space == Space::Pinned ? onHost : nullptr;
    return finishCallIf(*pointer != nullptr);
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
    return finishCallIf(pointer != nullptr && bytes > 0);
}
cudaError_t cudaHostUnregister(void* pointer) {
    return finishCallIf(pointer != nullptr);
}

cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
    if (freeBytes != nullptr) *freeBytes = memory().freeBytes();
    if (totalBytes != nullptr) *totalBytes = deviceProperties().totalGlobalMem;
    return finishCall();
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    void* address = const_cast<void*>(pointer);
    const Region* region = memory().find(pointer);
    if (region == nullptr || region->freedAt != nullptr) {
        *attributes = {cudaMemoryTypeUnregistered, -2, nullptr, address};
    } else if (region->isVisibleToHost()) {
        *attributes = {region->space == Space::Pinned ? cudaMemoryTypeHost : cudaMemoryTypeManaged,
                       0, address, address};
    } else {
        *attributes = {cudaMemoryTypeDevice, 0, address, nullptr};
    }
    return finishCall();
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int /*device*/,
                                 cudaStream_t /*stream*/) {
    return requireManaged(pointer, bytes);
}
cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* pointer, size_t bytes,
                                     unsigned /*flags*/) {
    return requireManaged(pointer, bytes);
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise /*advice*/,
                          int /*device*/) {
    return requireManaged(pointer, bytes);
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    synchronise();
    return copy(to, bytes, from, bytes, {bytes}, kind, PRIMER_CALLER);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return copy(to, bytes, from, bytes, {bytes}, kind, PRIMER_CALLER, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
    synchronise();
    return copy(to, toPitch, from, fromPitch, {width, height}, kind, PRIMER_CALLER);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return copy(to, toPitch, from, fromPitch, {width, height}, kind, PRIMER_CALLER, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
    const cudaMemcpy3DParms& p = *parameters;
    const auto slice = [](const cudaPitchedPtr& array, cudaPos corner, size_t z) {
        return static_cast<char*>(array.ptr) +
               ((corner.z + z) * array.ysize + corner.y) * array.pitch + corner.x;
    };
    cudaError_t error = synchronise();
    for (size_t z = 0; z < p.extent.depth && error == cudaSuccess; ++z) {
        error = copy(slice(p.dstPtr, p.dstPos, z), p.dstPtr.pitch, slice(p.srcPtr, p.srcPos, z),
                     p.srcPtr.pitch, {p.extent.width, p.extent.height}, p.kind, PRIMER_CALLER);
    }
    return error;
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
    return fill(to, bytes, value, {bytes}, PRIMER_CALLER);
}
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t /*stream*/) {
    return fill(to, bytes, value, {bytes}, PRIMER_CALLER);
}
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return fill(to, pitch, value, {width, height}, PRIMER_CALLER);
}
