// What pools and arrays need from cudaMalloc and its relatives. These throw a Refusal.
#pragma once

#include "api/call.hpp"

namespace primer::emulator {

Region* allocate(Call& call, void** pointer, size_t bytes, Space space);
void freeOnDevice(Call& call, void* pointer);
void allocateInStream(Call& call, void** pointer, size_t bytes, cudaStream_t stream);

}  // namespace primer::emulator
