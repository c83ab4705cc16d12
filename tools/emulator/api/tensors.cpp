// PyTorch's tensors are managed memory here, because its own operators use them on the CPU.
#include "emulator/tensors.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "api/call.hpp"
#include "model/images.hpp"
#include "model/memory.hpp"

namespace primer::emulator {

static_assert(kFreshTensorByte == kFreshByte);

void raiseFaultsIn(void (*code)()) {
    addImage(reinterpret_cast<const void*>(code)).isPyTorchExtension = true;
}

bool isOnDevice(const void* data) {
    return Memory::reserved.holds(data);
}

void* placeStorage(const void* data, size_t bytes) {
    const Call call({"data_ptr", __builtin_return_address(0)});
    Region* region = memory().allocate({bytes, Space::Managed, Region::Origin::Tensor,
                                        call.device.number, call.caller.site, "the tensor"});
    if (region == nullptr) return nullptr;
    const char* const from = static_cast<const char*>(data);
    std::memcpy(region->start, from, bytes);
    if (std::any_of(from, from + bytes, [](char byte) { return byte != kFreshByte; })) {
        const Access fill{region->start, bytes, Access::Kind::Write, Access::Manner::Bulk,
                          call.caller.site};
        notify(&Observer::hostAccessed, fill, region, nullptr);
    }
    return region->start;
}

void releaseStorage(void* start) {
    const Call call({"a tensor's destructor", __builtin_return_address(0)});
    memory().release(*memory().find(start), call.caller.site);
}

void noteTensor(const void* start, size_t bytes, const char* description) {
    const Call call({"data_ptr", __builtin_return_address(0)});
    Region* storage = memory().find(start);
    if (storage == nullptr || storage->origin != Region::Origin::Tensor) return;

    // A report may name a region long after it was freed.
    static auto& names = *new std::set<std::string>;
    const auto lastingName = [](const std::string& name) {
        return names.insert(name).first->c_str();
    };
    Region tensor{bytes,           Space::Managed,   Region::Origin::Tensor,
                  storage->device, call.caller.site, lastingName(description)};
    tensor.start = static_cast<char*>(const_cast<void*>(start));
    storage->allocatedAt = call.caller.site;
    storage->name = bytes == storage->bytes
                        ? tensor.name
                        : lastingName("the storage of " + std::string(description));
    notify(&Observer::tensorUsed, tensor);
}

}  // namespace primer::emulator
