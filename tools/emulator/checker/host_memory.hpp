// The few parts of host memory that stand for something a GPU thread has too.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/observer.hpp"

namespace primer::emulator {

class HostMemory {
public:
    // Call at each launch: thread-local data lies elsewhere for each host thread.
    void survey();

    // Literals and constant tables, the kernel's arguments, and the rewriter's references.
    bool kernelMay(const Access& access) const;

private:
    struct Range {
        uintptr_t start;
        size_t bytes;
        bool writable;
    };

    std::vector<Range> ranges_;
};

}  // namespace primer::emulator
