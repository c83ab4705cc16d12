// new T  in device code becomes  new (DeviceHeap{}) T, and delete learns to give such memory back.
#pragma once

#include <string>

#include "rewriter/tokens.hpp"

namespace primer::emulator {

class DeviceHeapUse {
public:
    explicit DeviceHeapUse(Tokens& tokens) : tokens_(tokens) {}

    // For each `new` and `delete`, in order.
    void visit(size_t keyword, bool isInDeviceCode);

    // What the file needs at its end.
    std::string definitions() const;

private:
    Tokens& tokens_;
    bool isUsed_ = false;
    bool hasOwnOperators_ = false;  // which know nothing of DeviceHeap
};

}  // namespace primer::emulator
