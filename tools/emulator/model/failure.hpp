// A CUDA call or launch that returned an error.
#pragma once

#include "model/operation.hpp"

namespace primer::emulator {

// The API functions throw this, and `serve` turns it into their return value.
struct Refusal {
    cudaError_t error;
    Text cause;
    Text fix;
    bool isOldNews = false;  // a sticky error that an earlier call has returned
};

struct Failure {
    Caller caller;
    Refusal refusal;
    const Kernel* kernel = nullptr;  // set for a launch
};

}  // namespace primer::emulator
