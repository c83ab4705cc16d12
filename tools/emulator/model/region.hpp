// One allocation or variable.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "model/text.hpp"

namespace primer::emulator {

struct Shadow;  // the checker's records

enum class Space { Device, Managed, Pinned, Constant, Shared };

// A watched program's new memory is filled with this, to show whether it is ever written.
constexpr char kFreshByte = '\xa7';

struct Region {
    // From cudaMalloc and its kin, a declaration, malloc in a kernel, cudaHostRegister, a
    // launch's dynamic shared memory, or PyTorch.
    enum class Origin { Allocation, Variable, Heap, Registration, Launch, Tensor };

    size_t bytes = 0;
    Space space = Space::Device;
    Origin origin = Origin::Allocation;
    int device = 0;
    Site allocatedAt = nullptr;
    const char* name = nullptr;  // a variable's, or a description of a tensor
    size_t pitch = 0;            // of cudaMallocPitch's rows,
    size_t rowBytes = 0;         // and the part of each that was asked for

    char* start = nullptr;    // for shared memory, in the running cluster
    char* pointer = nullptr;  // what the program has for that: see contentsAt()
    unsigned rank = 0;        // of the block that shared memory belongs to, in its cluster
    Site freedAt = nullptr;
    std::shared_ptr<Shadow> shadow{};
    uint64_t readBy = 0;     // the serial of the last launch that did,
    uint64_t writtenBy = 0;  // and of the last launch, copy or fill

    size_t offsetOf(const void* address) const {
        return static_cast<size_t>(static_cast<const char*>(address) - start);
    }
    bool holds(const void* address, size_t length) const {
        return offsetOf(address) <= bytes && length <= bytes - offsetOf(address);
    }
    bool isLive() const { return freedAt == nullptr; }
    bool isProgramsOwnMemory() const {
        return origin == Origin::Registration ||
               (origin == Origin::Variable && space == Space::Managed);
    }
    bool isVisibleToHost() const { return space == Space::Managed || space == Space::Pinned; }

    // "`tile`", or "the memory allocated at file.cu:12".
    Text title() const {
        if (origin == Origin::Tensor) return name + (" from " + lineOf(allocatedAt));
        if (name != nullptr) return "`" + std::string(name) + "`";
        return (origin == Origin::Registration ? "the memory registered at "
                                               : "the memory allocated at ") +
               lineOf(allocatedAt);
    }
};

}  // namespace primer::emulator
