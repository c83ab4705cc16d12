// cudaMemcpy, cudaMemset and their relatives.
#include "api/transfers.hpp"
#include "emulator/checks.h"
#include "model/fault.hpp"
#include "model/memory.hpp"

using namespace primer::emulator;

namespace {

constexpr const char* kPitchFix =
    "give the width and both pitches in bytes. A plain array's pitch is the size of one row.";

Copy copyOf(void* to, const void* from, size_t bytes) {
    return {rowsAt(to), rowsAt(from), {bytes}};
}

Copy checkedRows(const Copy& copy) {
    for (const size_t pitch : {copy.to.pitch, copy.from.pitch}) {
        const bool isOneRow = copy.box.height == 1 && copy.box.depth == 1;
        if (copy.box.isEmpty() || copy.box.width <= pitch || (isOneRow && pitch == 0)) continue;
        throw Refusal{isOneRow ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue,
                      "The rows are " + std::to_string(copy.box.width) +
                          " bytes wide, but a pitch is only " + std::to_string(pitch) + ".",
                      kPitchFix};
    }
    return copy;
}

Rows cornerOf(const cudaPitchedPtr& array, cudaPos corner, const Box& box) {
    requirePointer(array.ptr);
    if (box.depth > 1 && corner.y + box.height > array.ysize) {
        throw Refusal{cudaErrorInvalidPitchValue, "The extent is higher than the array's slices.",
                      "give make_cudaPitchedPtr the number of rows in one slice."};
    }
    require(box.width > array.pitch || corner.x + box.width <= array.pitch,
            "The rows run past the pitch.", kPitchFix);
    const size_t slicePitch = array.pitch * array.ysize;
    return {
        static_cast<char*>(array.ptr) + corner.z * slicePitch + corner.y * array.pitch + corner.x,
        array.pitch, slicePitch};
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
        requirePointer(parameters);
        const cudaMemcpy3DParms& p = *parameters;
        const Box box{p.extent.width, p.extent.height, p.extent.depth};
        if (box.isEmpty()) return;
        const Copy copy{cornerOf(p.dstPtr, p.dstPos, box), cornerOf(p.srcPtr, p.srcPos, box), box};
        submitCopy(call, checkedRows(copy), p.kind, Timing::Blocking);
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

void primer::emulator::noteFloatFill(double value) {
    const MachineLock lock;
    notify(&Observer::floatFilled, value, __builtin_return_address(0));
}
