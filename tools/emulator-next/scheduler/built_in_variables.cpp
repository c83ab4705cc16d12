// Only this file has debug information. clang leaves the types of these out of a program's own.
#include "emulator/kernel.h"

__thread uint3 threadIdx;
__thread uint3 blockIdx;
__thread dim3 blockDim;
__thread dim3 gridDim;
