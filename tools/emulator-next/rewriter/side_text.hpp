// A file as one side, the host or the device, sees it after preprocessing.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "rewriter/scope_items.hpp"

namespace primer::emulator {

using FileNames = std::set<std::string>;

class SideText : public Tokens {
public:
    // Both arguments must outlive this object. Files that are not in `ownFiles` are libraries.
    SideText(std::string_view source, const FileNames& ownFiles)
        : Tokens(source), ownFiles_(ownFiles) {}

    bool isOwn(size_t index) const { return ownFiles_.count(fileOf(index)) > 0; }

    // The program's own items in a namespace or a class, or with no `scope`, in the whole file.
    std::vector<ScopeItem> ownItemsIn(const ScopeItem* scope) const;

    // Tokens first to last, in a form that does not depend on spaces or lines.
    std::string spelling(size_t first, size_t last) const;

    std::string nameOf(const ScopeItem& item) const;

    // Stops the build, because `what` depends on __CUDA_ARCH__.
    [[noreturn]] void refuse(size_t index, const std::string& what) const;

    // Gives the program's own uses of the name another spelling.
    void renameForDevice(size_t declaration);

private:
    bool isSharedWithLibrary(std::string_view name) const;

    const FileNames& ownFiles_;
};

}  // namespace primer::emulator
