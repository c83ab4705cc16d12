// cudaMalloc, cudaFree and their relatives.
#include "api/call.hpp"
#include "api/capture.hpp"
#include "model/memory.hpp"
#include "timing/timeline.hpp"

using namespace primer::emulator;

namespace {

Region* place(Call& call, void** pointer, size_t bytes, Space space) {
    call.store(pointer, nullptr);
    if (bytes == 0) return nullptr;
    Region* region = memory().allocate(
        {bytes, space, Region::Origin::Allocation, call.device.number, call.caller.site});
    if (region == nullptr) {
        throw Refusal{cudaErrorMemoryAllocation,
                      "There is no room for " + std::to_string(bytes) + " bytes.",
                      bytes > SIZE_MAX / 2
                          ? "this size was a negative number. Work sizes out as size_t, since an "
                            "int overflows at 2 GiB."
                          : "ask for less, or free what is no longer needed."};
    }
    // PyTorch's own operators run on the CPU, and may be given this memory.
    if (servesPyTorch) region->pointer = region->start;
    *pointer = region->pointer;
    return region;
}

size_t productOrMost(size_t a, size_t b) {
    size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

void allocateRows(Call& call, void** pointer, size_t* pitch, size_t width, size_t rows) {
    constexpr size_t kAlignment = 512;
    require(width <= deviceProperties().memPitch, "The rows are wider than a GPU allows.",
            "give the width of one row, in bytes.");
    call.store(pitch, rows == 0 ? 0 : (width + kAlignment - 1) / kAlignment * kAlignment);
    if (Region* region = allocate(call, pointer, productOrMost(*pitch, rows), Space::Device)) {
        region->pitch = *pitch;
        region->rowBytes = width;
    }
}

Region& requireFreeable(void* pointer, bool mustBePinned) {
    Region* region = memory().find(pointer);
    require(region != nullptr && region->origin != Region::Origin::Registration,
            "The pointer does not come from one of CUDA's allocation functions.",
            "release ordinary host memory with free or delete.");
    if (!region->isLive()) {
        refuse("This is a double free: " + region->title() + " was already freed at " +
                   lineOf(region->freedAt) + ".",
               "free each allocation once. Look for two pointers or objects that hold the "
               "same address.");
    }
    if (region->origin == Region::Origin::Variable)
        refuse(region->title() + " is a variable.", "leave it: it needs no freeing.");
    require(region->origin != Region::Origin::Tensor, "The memory belongs to a tensor.",
            "leave it: PyTorch frees it.");
    require(region->origin != Region::Origin::Heap, "The memory comes from malloc in a kernel.",
            "call free in a kernel.");
    if (region->pointer != pointer) {
        refuse("The pointer is not at the start of " + region->title() + ".",
               "free the pointer that the allocation gave, with nothing added to it.");
    }
    const bool isPinned = region->space == Space::Pinned;
    require(isPinned || !mustBePinned, "It is not pinned host memory.",
            "release it with cudaFree.");
    require(!isPinned || mustBePinned, "It is pinned host memory.",
            "release it with cudaFreeHost.");
    return *region;
}

void waitAndRelease(Call& call, Region& region) {
    requireSafeForCaptures();
    Call::waitForAllOn(call.device);
    Call::waitForAllOn(Call::deviceNumbered(region.device));
    // The driver keeps small allocations in a pool.
    if (region.bytes >= 1 << 20) gpuTimeline().hostSpends(card::kAllocationMicroseconds);
    memory().release(region, call.caller.site);
}

void allocateInStream(Call& call, void** pointer, size_t bytes, cudaStream_t stream) {
    require(call.stream(stream).identity.device == call.device.number,
            "The emulator allocates only on the current device.",
            "select the stream's device with cudaSetDevice first.", cudaErrorNotSupported);
    if (const Region* region = place(call, pointer, bytes, Space::Device))
        call.submit(call.stream(stream), Allocate{region->start});
}

// Pools only make allocation faster on a GPU, so here they hold no memory.
struct Pool {
    bool isDefault;
    uint64_t releaseThreshold = 0;
};

Handles<cudaMemPool_t, Pool> livePools{"pool", "cudaMemPoolCreate"};

cudaMemPool_t defaultPoolOf(int device) {
    cudaMemPool_t& pool =
        lasting<std::map<int, cudaMemPool_t>>()[Call::deviceNumbered(device).number];
    if (pool == nullptr) pool = livePools.add({true});
    return pool;
}

uint64_t& attributeOf(cudaMemPool_t pool, cudaMemPoolAttr attribute, const void* value) {
    requireKnownFlags(attribute == cudaMemPoolAttrReleaseThreshold);
    requirePointer(value);
    return livePools.at(pool).releaseThreshold;
}

}  // namespace

Region* primer::emulator::allocate(Call& call, void** pointer, size_t bytes, Space space) {
    requireSafeForCaptures();
    return place(call, pointer, bytes, space);
}

void primer::emulator::freeOnDevice(Call& call, void* pointer) {
    requireSafeForCaptures();
    if (pointer != nullptr) waitAndRelease(call, requireFreeable(pointer, false));
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return serve([&](Call& call) { allocate(call, pointer, bytes, Space::Device); });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
    return serve([&](Call& call) { allocateInStream(call, pointer, bytes, stream); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
    return serve([&](Call& call) {
        requireKnownFlags(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
        allocate(call, pointer, bytes, Space::Managed);
    });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return serve([&](Call& call) { allocate(call, pointer, bytes, Space::Pinned); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
    return serve([&](Call& call) {
        requireKnownFlags(flags < 2 * cudaHostAllocWriteCombined);
        allocate(call, pointer, bytes, Space::Pinned);
    });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t width, size_t height) {
    return serve([&](Call& call) { allocateRows(call, pointer, pitch, width, height); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
    return serve([&](Call& call) {
        call.store(pointer, cudaPitchedPtr{nullptr, 0, extent.width, extent.height});
        allocateRows(call, &pointer->ptr, &pointer->pitch, extent.width,
                     productOrMost(extent.height, extent.depth));
    });
}

cudaError_t cudaFree(void* pointer) {
    return serve([&](Call& call) { freeOnDevice(call, pointer); });
}

cudaError_t cudaFreeHost(void* pointer) {
    return serve([&](Call& call) {
        if (pointer != nullptr) waitAndRelease(call, requireFreeable(pointer, true));
    });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
    return serve([&](Call& call) {
        if (pointer != nullptr)
            call.submit(call.stream(stream), Release{requireFreeable(pointer, false).start});
    });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
    return serve([&](Call& call) {
        requirePointer(pointer);
        requireKnownFlags(flags < 2 * cudaHostRegisterReadOnly);
        require(bytes > 0 && bytes < SIZE_MAX / 2, "The size is zero or negative.",
                "give the memory's size in bytes.");
        require(!Memory::reserved.holds(pointer), "The memory already belongs to CUDA.",
                "register only memory from malloc, new or an array.");
        require(!memory().overlapsRegistered(pointer, bytes),
                "Some of the memory is registered already.", "register it only once.",
                cudaErrorHostMemoryAlreadyRegistered);
        memory().adopt(pointer, {bytes, Space::Pinned, Region::Origin::Registration,
                                 call.device.number, call.caller.site});
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return serve([&](Call& call) {
        requirePointer(pointer);
        Region* region = memory().find(pointer);
        require(region != nullptr && region->origin == Region::Origin::Registration &&
                    region->start == pointer,
                "No registered memory starts at this address.",
                "pass the pointer that cudaHostRegister was given, once.",
                region == nullptr ? cudaErrorHostMemoryNotRegistered : cudaErrorInvalidValue);
        waitAndRelease(call, *region);
    });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    return serve([&](Call& call) { call.store(pool, defaultPoolOf(device)); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
    return serve([&](Call& call) { call.store(pool, defaultPoolOf(device)); });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
    return serve([&](Call& call) {
        requirePointer(properties);
        requireKnownFlags(properties->allocType == cudaMemAllocationTypePinned);
        require(properties->location.type == cudaMemLocationTypeDevice,
                "The emulator has pools only on devices.",
                "set location.type to cudaMemLocationTypeDevice.", cudaErrorNotSupported);
        Call::deviceNumbered(properties->location.id);
        call.store(pool, livePools.add({false}));
    });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
    return serve([&](Call&) {
        require(!livePools.at(pool).isDefault, "A device's default pool cannot be destroyed.",
                "destroy only the pools that cudaMemPoolCreate made.");
        livePools.remove(pool);
    });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return serve([&](Call&) {
        uint64_t& setting = attributeOf(pool, attribute, value);
        setting = *static_cast<uint64_t*>(value);
    });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
    return serve([&](Call& call) {
        call.store(static_cast<uint64_t*>(value), attributeOf(pool, attribute, value));
    });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytesToKeep*/) {
    return serve([&](Call&) { livePools.at(pool); });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
    return serve([&](Call& call) {
        livePools.at(pool);
        allocateInStream(call, pointer, bytes, stream);
    });
}
