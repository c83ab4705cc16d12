#include "rewriter/side_text.hpp"

namespace primer::emulator {

std::vector<ScopeItem> SideText::ownItemsIn(const ScopeItem* scope) const {
    const bool isInBraces = scope != nullptr && scope->body;
    const size_t first = isInBraces ? *scope->body + 1 : 0;
    std::vector<ScopeItem> own;
    for (ScopeItem& item : itemsBetween(*this, first, isInBraces ? partner(first - 1) : size())) {
        if (isOwn(item.first)) own.push_back(std::move(item));
    }
    return own;
}

std::string SideText::spelling(size_t first, size_t last) const {
    std::string joined;
    for (size_t at = first; at <= last; ++at) (joined += (*this)[at]) += ' ';
    return joined;
}

std::string SideText::nameOf(const ScopeItem& item) const {
    return item.names.empty() ? "" : std::string((*this)[item.names.front()]);
}

void SideText::refuse(size_t index, const std::string& what) const {
    fail(index, "the emulator does not support " + what + " that depends on __CUDA_ARCH__");
}

// Renaming goes by spelling alone, so it would also catch `threadIdx.x` or a call of `sqrt`.
bool SideText::isSharedWithLibrary(std::string_view name) const {
    bool libraryHasIt = false;
    bool libraryCallsIt = false;
    bool isCalled = false;
    bool isMember = false;
    for (size_t at = 0; at < size(); ++at) {
        if ((*this)[at] != name) continue;
        const bool isCall = (*this)[at + 1] == "(";
        if (isOwn(at)) {
            isCalled = isCalled || isCall;
            isMember = isMember || isQualified(at);
        } else {
            libraryHasIt = true;
            libraryCallsIt = libraryCallsIt || isCall;
        }
    }
    return (libraryHasIt && isMember) || (libraryCallsIt && isCalled);
}

void SideText::renameForDevice(size_t declaration) {
    const std::string name((*this)[declaration]);
    if (isSharedWithLibrary(name))
        refuse(declaration, "a declaration of '" + name + "', which is also a library's name,");
    for (size_t at = 0; at < size(); ++at) {
        if ((*this)[at] == name && isOwn(at)) replace(at, name + "_in_device_code");
    }
}

}  // namespace primer::emulator
