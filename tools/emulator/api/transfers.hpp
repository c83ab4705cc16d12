// Checks a copy or a fill, puts it in a stream, and waits for it where a GPU's driver does.
// These throw a Refusal.
#pragma once

#include "api/call.hpp"

namespace primer::emulator {

inline Copy copyOfBytes(void* to, const void* from, size_t bytes) {
    return {rowsAt(to), rowsAt(from), {bytes}};
}

// These check the arguments that describe a 2D or 3D piece of memory.
Copy copyOfRows(const Rows& to, const Rows& from, const Box& box);
Copy copyDescribedBy(const cudaMemcpy3DParms* parameters);
Rows cornerOf(const cudaPitchedPtr& array, cudaPos corner, const Box& box);

// The words that follow the memory's name in a report. None if the box fits.
std::optional<Text> whyTooSmall(const Region& region, const Rows& rows, const Box& box);

void requireLegal(const Call& call, const Copy& copy, cudaMemcpyKind kind);
void requireLegal(const Call& call, const Fill& fill);

// cudaMemcpyAsync has a stream and cudaMemcpy has none. Neither always waits as its name says.
using AsyncStream = std::optional<cudaStream_t>;

void submitCopy(Call& call, const Copy& copy, cudaMemcpyKind kind, AsyncStream stream = {});
void submitFill(Call& call, const Fill& fill, AsyncStream stream = {});

// Defines the API function `name`, and its twin nameAsync, which also takes a stream. `work` is the
// body of both, and may use `call` and `stream`.
#define PRIMER_WITHOUT_BRACKETS(...) __VA_ARGS__
#define PRIMER_BLOCKING_AND_ASYNC(name, parameters, work)                              \
    cudaError_t name parameters {                                                      \
        return serve([&, stream = AsyncStream()](Call& call) { work; });               \
    }                                                                                  \
    cudaError_t name##Async(PRIMER_WITHOUT_BRACKETS parameters, cudaStream_t stream) { \
        return serve([&](Call& call) { work; });                                       \
    }

}  // namespace primer::emulator
