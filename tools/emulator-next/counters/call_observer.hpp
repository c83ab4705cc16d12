// Observers of the one call that a lab is marking. Each answers one question about it.
#pragma once

#include <string>
#include <vector>

#include "model/observer.hpp"
#include "report/json_file.hpp"

namespace primer::emulator {

// An argument of the call. A plain value is neither an input nor a result.
struct MarkedArray {
    const char* data;
    std::string before;  // its bytes when the call began
    size_t elementBytes = 1;
    bool isInput = false;
    bool isResult = false;

    size_t bytes() const { return before.size(); }
    size_t offsetOf(const void* address) const {
        return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(data);
    }
    bool holds(const void* address) const { return offsetOf(address) < bytes(); }
};

using MarkedArrays = std::vector<MarkedArray>;

class CallObserver : public ThreadObserver {
public:
    // Adds its keys to the report, when the call has returned.
    virtual void describe(Json& report) = 0;
};

CallObserver* observeLibraryCalls();
CallObserver* observeHostWork(const MarkedArrays& arrays);
CallObserver* observeReadyMadeResults(const MarkedArrays& arrays);
CallObserver* observeBusiestThread(const MarkedArrays& arrays);
CallObserver* observeFreedArrays(const MarkedArrays& arrays);
CallObserver* observeResourceUse();

// These two look for the cause of a wrong value, and make the call slower.
CallObserver* observeEarlyReturns();
CallObserver* observeStoresTo(const char* element, size_t bytes);

}  // namespace primer::emulator
