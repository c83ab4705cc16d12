#include "rewriter/device_heap.hpp"

namespace primer::emulator {

void DeviceHeapUse::visit(size_t keyword, bool isInDeviceCode) {
    if (tokens_.isInSystemHeader(keyword) || tokens_.isInEmulatorHeader(keyword)) return;
    if (tokens_[keyword - 1] == "operator") {
        hasOwnOperators_ = true;
    } else if (isInDeviceCode && tokens_[keyword] == "new" && tokens_[keyword + 1] != "(") {
        tokens_.insertAfter(keyword, hasOwnOperators_ ? "" : " (::primer::emulator::DeviceHeap{})");
        isUsed_ = true;
    }
}

std::string DeviceHeapUse::definitions() const {
    std::string text;
    if (!isUsed_ || hasOwnOperators_) return text;
    for (const char* form : {"(void* object)", "[](void* object)", "(void* object, size_t)",
                             "[](void* object, size_t)"}) {
        text +=
            std::string(
                "\n# 1 \"<emulator>\" 3\n__attribute__((weak, noinline)) void operator delete") +
            form +
            " noexcept { ::primer::emulator::device::deleteObject(object, "
            "__builtin_return_address(0)); }\n";
    }
    return text;
}

}  // namespace primer::emulator
