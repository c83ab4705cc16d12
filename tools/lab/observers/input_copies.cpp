#include "lab/observers/input_copies.hpp"

#include <algorithm>
#include <string_view>

#include "model/memory.hpp"

namespace primer::observers {
namespace {

// It is the values that count: kernels may have changed the array, or have made a duplicate of it.
bool copiesValuesOf(const Copy& copy, const MarkedArray& input) {
    const std::string_view firstRow(copy.from.start, copy.box.width);
    if (!input.holds(copy.from.start)) return firstRow == input.before;
    return input.before.compare(input.offsetOf(copy.from.start), firstRow.size(), firstRow) == 0;
}

}  // namespace

bool hostCanReach(const void* address) {
    const Region* region = memory().find(address);
    return region == nullptr || region->isVisibleToHost();
}

uint64_t bytesOf(const Copy& copy) {
    return copy.box.width * copy.box.height * copy.box.depth;
}

InputCopies::InputCopies(const MarkedArrays& arrays)
    : arrays_(arrays), fetched_(arrays.size()), sent_(arrays.size()) {
    for (size_t i = 0; i < arrays.size(); ++i) {
        if (arrays[i].isInput && hostCanReach(arrays[i].data)) fetched_[i] = arrays[i].bytes();
    }
}

bool InputCopies::follow(const Copy& copy) {
    if (copy.box.isEmpty()) return false;
    // A result that happens to equal an input is no sign that the host has asked for that input.
    const bool isOfOutput = std::any_of(
        arrays_.begin(), arrays_.end(),
        [&](const MarkedArray& array) { return !array.isInput && array.holds(copy.from.start); });
    bool isOfInput = false;
    for (size_t i = 0; i < arrays_.size() && !isOfOutput; ++i) {
        if (!arrays_[i].isInput || !copiesValuesOf(copy, arrays_[i])) continue;
        (hostCanReach(copy.to.start) ? fetched_ : sent_)[i] += bytesOf(copy);
        isOfInput = true;
    }
    return isOfInput;
}

uint64_t InputCopies::bytesOnHost(size_t argument) const {
    return std::min<uint64_t>(fetched_[argument], arrays_[argument].bytes());
}

}  // namespace primer::observers
