#include "scheduler/shared_memory.hpp"

#include <map>

#include "model/device.hpp"
#include "model/fault.hpp"
#include "model/memory.hpp"
#include "scheduler/block.hpp"

namespace primer::emulator {
namespace {

std::map<const SharedVariable*, Region*>& placed() {
    static auto& regions = *new std::map<const SharedVariable*, Region*>;
    return regions;
}

// It lies in the main block's window, which is the only one that observers ever see.
Region& regionOf(const SharedVariable& variable, Region::Origin origin) {
    const Unwatched unwatched;
    const std::lock_guard lock(memory().mutex);
    Region*& region = placed()[&variable];
    if (region == nullptr) {
        region =
            memory().allocate({variable.bytes, Space::Shared, origin, 0, nullptr, variable.name});
    }
    if (region == nullptr) stop("the emulator has no room for so many __shared__ variables\n");
    return *region;
}

Region& dynamicRegion() {
    static const SharedVariable variable{"extern __shared__",
                                         deviceProperties().sharedMemPerBlockOptin};
    static Region& region = regionOf(variable, Region::Origin::Launch);
    return region;
}

// Outside a kernel, this is a host thread that sets up its references.
void* inThisBlock(const Region& region) {
    if (currentBlock == nullptr) return region.start;
    return region.start + (currentBlock->sharedWindow.start - memory().sharedWindow().start);
}

}  // namespace

void resizeDynamicSharedMemory(size_t bytes) {
    dynamicRegion().bytes = bytes;
}

void* sharedMemoryOf(const SharedVariable& variable) {
    return inThisBlock(regionOf(variable, Region::Origin::Variable));
}

void* dynamicSharedMemory() {
    return inThisBlock(dynamicRegion());
}

size_t sharedOffsetOf(const volatile void* address) {
    return reinterpret_cast<uintptr_t>(address) - currentBlock->sharedWindow.start;
}

void* sharedAt(size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<void*>(currentBlock->sharedWindow.start + offset);
}

SharedContents saveSharedMemory() {
    SharedContents contents;
    for (const auto& [variable, region] : placed())
        contents.emplace_back(region->start, std::string(region->start, region->bytes));
    return contents;
}

void restoreSharedMemory(const SharedContents& contents) {
    for (const auto& [start, bytes] : contents) bytes.copy(start, bytes.size());
}

bool isInSharedMemory(const void* address) {
    return currentBlock->sharedWindow.holds(address);
}

}  // namespace primer::emulator
