// Tells a kernel's own constants from host memory, and works out where a host pointer came from.
#pragma once

#include <vector>

#include "checker/faults.hpp"

namespace primer::emulator {

class HostPointers {
public:
    void launchBegan(const Grid& grid);

    // The thread has read a pointer that the host stored in device memory.
    void loaded(const char* pointer);

    // Its arguments, and literals and tables, of which a GPU would have its own copy. That copy
    // is not the one that a pointer from the host leads to.
    bool kernelMay(const Access& access) const;

    // For an access outside all of CUDA's memory: the pointer is the host's, or the index is wild.
    void report(const Access& access, const faults::Where& where) const;

private:
    std::optional<faults::Advice> traceToHost(const Access& access) const;
    std::optional<faults::Advice> traceToIndex(const Access& access, Site overflow) const;

    const Grid* grid_ = nullptr;
    std::vector<const char*> constantsInArguments_;
    const char* lastLoaded_ = nullptr;
};

}  // namespace primer::emulator
