// The emulated device: its limits, and the error state that every API call shares.
#pragma once

#include <cstddef>

#include "emulator/api.h"

namespace primer::emulator {

const cudaDeviceProp& deviceProperties();

// 48 KiB, until cudaFuncSetAttribute raises it.
size_t dynamicSharedLimit();

// Every API call returns through this, which is how cudaGetLastError learns of it.
cudaError_t finishCall(cudaError_t error = cudaSuccess);

inline cudaError_t finishCallIf(bool valid, cudaError_t otherwise = cudaErrorInvalidValue) {
    return finishCall(valid ? cudaSuccess : otherwise);
}

// As on a GPU, the host hears of it only when it next waits, and from then on in every call.
void failKernel(cudaError_t error);
bool kernelHasFailed();

// Kernels have finished when their launch returns; what is left is to show their output and errors.
cudaError_t synchronise();

bool isValidStream(cudaStream_t stream);

}  // namespace primer::emulator
