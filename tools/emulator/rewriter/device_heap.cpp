#include "rewriter/device_heap.hpp"

namespace primer::emulator {

void DeviceHeapUse::visit(size_t keyword, bool isInDeviceCode) {
    if (tokens_.isInSystemHeader(keyword) || tokens_.isInEmulatorHeader(keyword)) return;
    if (tokens_[keyword - 1] == "operator") {
        hasOwnOperators_ = true;
    } else if (isInDeviceCode && tokens_[keyword] == "new" && tokens_[keyword + 1] != "(") {
        tokens_.insertAfter(keyword, hasOwnOperators_ ? "" : " (::primer::emulator::DeviceHeap())");
        isUsed_ = true;
    }
}

// The C++ library's other forms of delete all call this one.
std::string DeviceHeapUse::definitions() const {
    if (!isUsed_ || hasOwnOperators_) return "";
    return "\n# 1 \"<emulator>\" 3\n__attribute__((weak)) void operator delete(void* object) "
           "noexcept { ::primer::emulator::device::deleteObject(object); }\n";
}

}  // namespace primer::emulator
