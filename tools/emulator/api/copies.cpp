// cudaMemcpy, cudaMemset and their relatives, and the host's way to reach __device__ variables.
#include "api/transfers.hpp"
#include "model/memory.hpp"
#include "model/variables.hpp"

using namespace primer::emulator;

namespace {

void copyBetweenPeers(Call& call, const Copy& copy, int toDevice, int fromDevice,
                      AsyncStream stream) {
    if (!stream) Call::waitForAllOn(call.device);
    Call::deviceNumbered(toDevice);
    Call::deviceNumbered(fromDevice);
    for (const Rows& side : {copy.to, copy.from}) {
        const Region* region = memory().find(side.start);
        if (toDevice != fromDevice && region != nullptr &&
            region->origin == Region::Origin::Variable)
            stop("error: the emulator does not support peer copies of __device__ variables\n");
    }
    submitCopy(call, copy, cudaMemcpyDefault, stream);
}

void copy3D(Call& call, const cudaMemcpy3DParms* parameters, AsyncStream stream) {
    const Copy copy = copyDescribedBy(parameters);
    submitCopy(call, copy, parameters->kind, stream);
}

const Region& requireVariable(const void* symbol) {
    if (const Region* variable = variableNamedBy(symbol)) return *variable;
    throw Refusal{cudaErrorInvalidSymbol,
                  "The symbol is not a __device__ or __constant__ variable.",
                  "pass the variable itself: with no & in front, no index and no quotes. Memory "
                  "from cudaMalloc needs cudaMemcpy instead."};
}

// `direction` is the one that has the host on the other side, and so says which way the copy goes.
void copySymbol(Call& call, cudaMemcpyKind direction, const void* symbol, const void* other,
                size_t bytes, size_t offset, cudaMemcpyKind kind, AsyncStream stream) {
    if (bytes == 0) return;
    const Region& variable = requireVariable(symbol);
    require(kind == direction || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
            "The direction puts the variable on the host.",
            "leave the direction out: the default is right for host memory.",
            cudaErrorInvalidMemcpyDirection);
    require(offset <= variable.bytes, "The offset is past the variable's end.",
            "the offset comes before the direction, and is usually 0.");
    Copy copy = copyOfBytes(variable.start + offset, other, bytes);
    if (direction == cudaMemcpyDeviceToHost) std::swap(copy.to, copy.from);
    submitCopy(call, copy, kind, stream);
}

}  // namespace

// clang-format off
PRIMER_BLOCKING_AND_ASYNC(cudaMemcpy, (void* to, const void* from, size_t bytes, cudaMemcpyKind kind),
    submitCopy(call, copyOfBytes(to, from, bytes), kind, stream))

PRIMER_BLOCKING_AND_ASYNC(cudaMemcpy2D,
    (void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height, cudaMemcpyKind kind),
    submitCopy(call, copyOfRows(rowsAt(to, toPitch), rowsAt(from, fromPitch), {width, height}), kind, stream))

PRIMER_BLOCKING_AND_ASYNC(cudaMemcpy3D, (const cudaMemcpy3DParms* parameters),
    copy3D(call, parameters, stream))

PRIMER_BLOCKING_AND_ASYNC(cudaMemcpyPeer, (void* to, int toDevice, const void* from, int fromDevice, size_t bytes),
    copyBetweenPeers(call, copyOfBytes(to, from, bytes), toDevice, fromDevice, stream))

PRIMER_BLOCKING_AND_ASYNC(cudaMemset, (void* to, int value, size_t bytes),
    submitFill(call, {rowsAt(to), {bytes}, value}, stream))

PRIMER_BLOCKING_AND_ASYNC(cudaMemset2D, (void* to, size_t pitch, int value, size_t width, size_t height),
    submitFill(call, {rowsAt(to, pitch), {width, height}, value}, stream))

PRIMER_BLOCKING_AND_ASYNC(cudaMemcpyToSymbol,
    (const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind),
    copySymbol(call, cudaMemcpyHostToDevice, symbol, from, bytes, offset, kind, stream))

PRIMER_BLOCKING_AND_ASYNC(cudaMemcpyFromSymbol,
    (void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind),
    copySymbol(call, cudaMemcpyDeviceToHost, symbol, to, bytes, offset, kind, stream))
// clang-format on

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
    return serve([&](Call& call) { call.store(address, requireVariable(symbol).pointer); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return serve([&](Call& call) { call.store(bytes, requireVariable(symbol).bytes); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
    return serve([&](Call& call) {
        const Box box{extent.width, extent.height, extent.depth};
        if (!box.isEmpty()) submitFill(call, {cornerOf(to, {}, box), box, value});
    });
}
