// The host's way to reach __device__ and __constant__ variables.
#include "api/transfers.hpp"
#include "model/variables.hpp"

using namespace primer::emulator;

namespace {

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

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
    return serve([&](Call& call) { call.store(address, requireVariable(symbol).start); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return serve([&](Call& call) { call.store(bytes, requireVariable(symbol).bytes); });
}

// clang-format off
PRIMER_BLOCKING_AND_ASYNC(cudaMemcpyToSymbol,
    (const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind),
    copySymbol(call, cudaMemcpyHostToDevice, symbol, from, bytes, offset, kind, stream))

PRIMER_BLOCKING_AND_ASYNC(cudaMemcpyFromSymbol,
    (void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind),
    copySymbol(call, cudaMemcpyDeviceToHost, symbol, to, bytes, offset, kind, stream))
// clang-format on
