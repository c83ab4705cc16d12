// Lines up the items that the host and the device see in one scope.
#pragma once

#include <vector>

#include "rewriter/scope_items.hpp"

namespace primer::emulator {

// One of the two is null for an item that only one side has.
struct ItemPair {
    const ScopeItem* host;
    const ScopeItem* device;
};

// Pairs as many items as it can, and keeps the order of both lists.
std::vector<ItemPair> pairItems(const std::vector<ScopeItem>& host,
                                const std::vector<ScopeItem>& device);

}  // namespace primer::emulator
