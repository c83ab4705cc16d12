// Checks a copy or a fill, puts it in a stream, and waits for it where a GPU's driver does.
#pragma once

#include "api/call.hpp"

namespace primer::emulator {

// cudaMemcpy is Blocking and cudaMemcpyAsync is Async, though neither always does as its name says.
enum class Timing { Blocking, Async };

void requireLegal(const Call& call, const Copy& copy, cudaMemcpyKind kind);
void requireLegal(const Call& call, const Fill& fill);

void submitCopy(Call& call, const Copy& copy, cudaMemcpyKind kind, Timing timing,
                cudaStream_t stream = nullptr);
void submitFill(Call& call, const Fill& fill, Timing timing, cudaStream_t stream = nullptr);

inline Rows rowsAt(const void* start, size_t pitch = 0) {
    return {static_cast<char*>(const_cast<void*>(start)), pitch};
}

}  // namespace primer::emulator
