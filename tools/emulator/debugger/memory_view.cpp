#include "debugger/memory_view.hpp"

#include "engine/addresses.hpp"
#include "engine/block.hpp"

namespace primer::emulator {

void MemoryView::show(Warp& warp, unsigned lane) {
    warp_ = &warp;
    lane_ = lane;
    copy_.assign((warp.local.size() + 7) / 8, 0);
    warp.local.read(lane, 0, copy_.data(), warp.local.size());
    for (uint64_t& word : copy_) word = hostAddress(word);
    unchanged_ = copy_;
}

void MemoryView::storeChanges() {
    for (size_t i = 0; i < copy_.size(); ++i) {
        if (copy_[i] == unchanged_[i]) continue;
        warp_->local.write(lane_, 8 * i, &copy_[i],
                           std::min<size_t>(8, warp_->local.size() - 8 * i));
    }
}

// Nothing says which words are pointers, but few other values lie in these narrow ranges.
uint64_t MemoryView::hostAddress(uint64_t generic) const {
    if (generic - kSharedWindow < SharedTags::join(warp_->block.program().shared.size() + 1, 0)) {
        const size_t offset = SharedTags::split(generic - kSharedWindow).offset;
        if (offset <= warp_->block.sharedBytes())
            return reinterpret_cast<uint64_t>(warp_->block.sharedMemory() + offset);
    } else if (isInLocalWindow(generic)) {
        const size_t offset = LocalTags::split(generic - kLocalWindow).offset - kFirstLocalAddress;
        if (offset <= warp_->local.size()) return reinterpret_cast<uint64_t>(copy_.data()) + offset;
    }
    return generic;
}

}  // namespace primer::emulator
