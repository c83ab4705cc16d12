// Observers of the one call that a lab is marking. Each answers one question about it.
//
// This folder runs inside the answer's process, and is the only part of lab that sees the emulator.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "lab/content/ranges.hpp"
#include "lab/running/run_report.hpp"
#include "model/memory.hpp"
#include "model/observer.hpp"

namespace primer::observers {

using namespace emulator;
using lab::anyOf;
using lab::RunReport;

// An argument of the call. A plain value is neither an input nor a result.
struct MarkedArray {
    const char* data;
    std::string before;  // its bytes when the call began
    size_t elementBytes;
    bool isInput;
    bool isResult;

    size_t bytes() const { return before.size(); }
    size_t offsetOf(const void* address) const {
        return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(data);
    }
    bool holds(const void* address) const { return offsetOf(address) < bytes(); }
};

using MarkedArrays = std::vector<MarkedArray>;

// The limits on counts are for the student's kernels, with any block-level primitives in them.
// They do not see the kernels that Thrust or CUB launch.
inline bool isInLibraryKernel = false;

// By their names in kCounts. They go into the report as they are when the call returns.
inline std::map<std::string, double> counters;

class CallObserver : public WarpObserver {
public:
    // Fills in the rest of its part of the report, when the call has returned.
    virtual void describe(RunReport& /*report*/) {}
};

// Ordinary, pinned and managed memory.
inline bool hostCanReach(const void* address) {
    const Region* region = memory().find(address);
    return region == nullptr || region->isVisibleToHost();
}

inline uint64_t bytesOf(const Copy& copy) {
    return copy.box.width * copy.box.height * copy.box.depth;
}

// Calls visit(data, bytes) for each of a kernel's arguments.
template <typename Visit>
void forEachArgument(const Grid& grid, Visit visit) {
    for (const Kernel::Parameter& parameter : grid.kernel->parameters)
        visit(grid.arguments.data() + parameter.offset, parameter.bytes);
}

// Follows the call's copies, to know which of its inputs host code has had in its hands.
class InputCopies {
public:
    explicit InputCopies(const MarkedArrays& arrays)
        : arrays_(arrays), fetched_(arrays.size()), sent_(arrays.size()) {
        for (size_t i = 0; i < arrays.size(); ++i) {
            if (arrays[i].isInput && hostCanReach(arrays[i].data)) fetched_[i] = arrays[i].bytes();
        }
    }

    // Call it before the copy is made. Returns whether it moves an input's own values.
    bool follow(const Copy& copy) {
        // A result that happens to equal an input is no sign that the host asked for that input.
        const auto isOutputSource = [&](const MarkedArray& array) {
            return !array.isInput && array.holds(copy.from.start);
        };
        if (copy.box.isEmpty() || anyOf(arrays_, isOutputSource)) return false;
        bool isOfInput = false;
        for (size_t i = 0; i < arrays_.size(); ++i) {
            if (!arrays_[i].isInput || !copiesValuesOf(copy, arrays_[i])) continue;
            (hostCanReach(copy.to.start) ? fetched_ : sent_)[i] += bytesOf(copy);
            isOfInput = true;
        }
        return isOfInput;
    }

    // Of an argument: the bytes that the host can read, and those copied straight to the device.
    uint64_t bytesOnHost(size_t argument) const {
        return std::min<uint64_t>(fetched_[argument], arrays_[argument].bytes());
    }
    uint64_t bytesSentToDevice(size_t argument) const { return sent_[argument]; }

private:
    // It is the values that count: kernels may have changed the array, or have duplicated it.
    static bool copiesValuesOf(const Copy& copy, const MarkedArray& input) {
        const std::string_view row(copy.from.start, copy.box.width);
        if (!input.holds(copy.from.start)) return row == input.before;
        return input.before.compare(input.offsetOf(copy.from.start), row.size(), row) == 0;
    }

    const MarkedArrays& arrays_;
    std::vector<uint64_t> fetched_;
    std::vector<uint64_t> sent_;
};

}  // namespace primer::observers
