// Questions and hints about memory that exists already.
#include "api/call.hpp"
#include "model/memory.hpp"

using namespace primer::emulator;

namespace {

const Region* liveRegionAt(const void* pointer, size_t bytes = 1) {
    const Region* region = memory().find(pointer);
    const bool isLive =
        region != nullptr && region->isLive() && region->holds(contentsAt(pointer), bytes);
    return isLive ? region : nullptr;
}

void requireManaged(const void* pointer, size_t bytes) {
    const Region* region = liveRegionAt(pointer, bytes);
    require(region != nullptr && region->space == Space::Managed && bytes > 0,
            "The range is empty, or does not lie inside managed memory.",
            "use it only on memory from cudaMallocManaged, and give the size in bytes.");
}

int deviceAt(cudaMemLocation place) {
    return place.type == cudaMemLocationTypeHost ? cudaCpuDeviceId : place.id;
}

cudaPointerAttributes attributesOf(void* pointer) {
    const Region* region = liveRegionAt(pointer);
    if (region == nullptr) return {cudaMemoryTypeUnregistered, -2, nullptr, pointer};
    if (!region->isVisibleToHost()) return {cudaMemoryTypeDevice, region->device, pointer, nullptr};
    return {region->space == Space::Pinned ? cudaMemoryTypeHost : cudaMemoryTypeManaged,
            region->device, pointer, pointer};
}

}  // namespace

cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
    return serve([&](Call& call) {
        if (freeBytes != nullptr) call.store(freeBytes, memory().freeBytes(call.device.number));
        if (totalBytes != nullptr) call.store(totalBytes, deviceProperties().totalGlobalMem);
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return serve(
        [&](Call& call) { call.store(attributes, attributesOf(const_cast<void*>(pointer))); });
}

cudaError_t cudaHostGetDevicePointer(void** pointer, void* onHost, unsigned flags) {
    return serve([&](Call& call) {
        requireKnownFlags(flags == 0);
        call.store(pointer, nullptr);
        require(attributesOf(onHost).type == cudaMemoryTypeHost, "The host memory is not pinned.",
                "allocate it with cudaHostAlloc, or pin it with cudaHostRegister.");
        *pointer = onHost;
    });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation place,
                                 unsigned flags, cudaStream_t stream) {
    return serve([&](Call& call) {
        requireManaged(pointer, bytes);
        requireKnownFlags(flags == 0);
        if (deviceAt(place) != cudaCpuDeviceId) Call::deviceNumbered(place.id);
        // It changes no data, but takes its turn in the stream like any other work.
        call.submit(call.stream(stream), Fill{{nullptr}, {0, 0}, 0});
    });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes,
                                     unsigned flags) {
    return serve([&](Call& call) {
        requireManaged(pointer, bytes == 0 ? 1 : bytes);
        const bool isLegacy = call.stream(stream).identity.kind == Stream::Kind::Legacy;
        require(flags != cudaMemAttachSingle || !isLegacy,
                "Memory cannot be attached to the default stream alone.",
                "pass a stream from cudaStreamCreate.");
    });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                          cudaMemLocation place) {
    return serve([&](Call&) {
        const int device = deviceAt(place);
        requireManaged(pointer, bytes);
        requireKnownFlags(advice >= cudaMemAdviseSetReadMostly &&
                          advice <= cudaMemAdviseUnsetAccessedBy);
        const bool usesDevice =
            advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
        require(!usesDevice || (device >= cudaCpuDeviceId &&
                                device < static_cast<int>(machine().devices.size())),
                "There is no such device.", "number devices from 0.");
    });
}
