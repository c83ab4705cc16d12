// Memory pools. They only make allocation faster on a GPU, so here they hold no memory.
#include "api/allocation.hpp"

using namespace primer::emulator;

namespace {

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
