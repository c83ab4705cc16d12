// Makes a Thrust algorithm, which runs on the calling thread, count as work on the device.
#pragma once

#include "api.h"

namespace primer {
namespace emulator {

bool isInKernel();

// In a kernel or in another algorithm, an algorithm is only a function call.
bool isInDeviceCode();

struct ThrustCall {
    const char* name;
    const char* signature;  // with the types of its iterators and its functor
};

cudaError_t beginThrustWork(ThrustCall algorithm, cudaStream_t stream);
void requireThrustInputOnDevice(const volatile void* first);
void endThrustWork();

// As cudaMalloc and cudaFree, but a report about the memory names the program's line, not Thrust's.
cudaError_t allocateForThrust(void** pointer, size_t bytes, bool isManaged);
cudaError_t freeForThrust(void* pointer);

}  // namespace emulator
}  // namespace primer
