// cudaMemcpy, cudaMemset and their relatives.
#include "api/boxes.hpp"
#include "api/transfers.hpp"
#include "emulator/checks.h"
#include "model/fault.hpp"
#include "model/memory.hpp"

using namespace primer::emulator;

namespace {

Copy copyOf(void* to, const void* from, size_t bytes) {
    return {rowsAt(to), rowsAt(from), {bytes}};
}

void copyBetweenPeers(Call& call, const Copy& copy, int toDevice, int fromDevice, Timing timing,
                      cudaStream_t stream) {
    Call::deviceNumbered(toDevice);
    Call::deviceNumbered(fromDevice);
    for (const Rows& side : {copy.to, copy.from}) {
        const Region* region = memory().find(side.start);
        if (toDevice != fromDevice && region != nullptr &&
            region->origin == Region::Origin::Variable) {
            stop("error: the emulator does not support peer copies of __device__ variables\n");
        }
    }
    submitCopy(call, copy, cudaMemcpyDefault, timing, stream);
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return serve(
        [&](Call& call) { submitCopy(call, copyOf(to, from, bytes), kind, Timing::Blocking); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    return serve([&](Call& call) {
        submitCopy(call, copyOf(to, from, bytes), kind, Timing::Async, stream);
    });
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
    return serve([&](Call& call) {
        const Copy copy{rowsAt(to, toPitch), rowsAt(from, fromPitch), {width, height}};
        submitCopy(call, checkedRows(copy), kind, Timing::Blocking);
    });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    return serve([&](Call& call) {
        const Copy copy{rowsAt(to, toPitch), rowsAt(from, fromPitch), {width, height}};
        submitCopy(call, checkedRows(copy), kind, Timing::Async, stream);
    });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* parameters) {
    return serve([&](Call& call) {
        const Copy copy = copyDescribedBy(parameters);
        submitCopy(call, copy, parameters->kind, Timing::Blocking);
    });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* parameters, cudaStream_t stream) {
    return serve([&](Call& call) {
        const Copy copy = copyDescribedBy(parameters);
        submitCopy(call, copy, parameters->kind, Timing::Async, stream);
    });
}

cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes) {
    return serve([&](Call& call) {
        Call::waitForAllOn(call.device);
        copyBetweenPeers(call, copyOf(to, from, bytes), toDevice, fromDevice, Timing::Blocking,
                         nullptr);
    });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice,
                                size_t bytes, cudaStream_t stream) {
    return serve([&](Call& call) {
        copyBetweenPeers(call, copyOf(to, from, bytes), toDevice, fromDevice, Timing::Async,
                         stream);
    });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
    return serve(
        [&](Call& call) { submitFill(call, {rowsAt(to), {bytes}, value}, Timing::Blocking); });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
    return serve(
        [&](Call& call) { submitFill(call, {rowsAt(to), {bytes}, value}, Timing::Async, stream); });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
    return serve([&](Call& call) {
        submitFill(call, {rowsAt(to, pitch), {width, height}, value}, Timing::Blocking);
    });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return serve([&](Call& call) {
        submitFill(call, {rowsAt(to, pitch), {width, height}, value}, Timing::Async, stream);
    });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return serve([&](Call& call) {
        const Box box{extent.width, extent.height, extent.depth};
        if (!box.isEmpty()) submitFill(call, {cornerOf(to, {}, box), box, value}, Timing::Blocking);
    });
}

void primer::emulator::noteFloatFill(double value) {
    const MachineLock lock;
    notify(&Observer::floatFilled, value, __builtin_return_address(0));
}
