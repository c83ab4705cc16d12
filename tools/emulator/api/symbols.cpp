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

// `hostDirection` is the one that has the host on the other side.
Rows rowsOfSymbol(const void* symbol, size_t offset, cudaMemcpyKind kind,
                  cudaMemcpyKind hostDirection) {
    const Region& variable = requireVariable(symbol);
    if (kind != hostDirection && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
        throw Refusal{cudaErrorInvalidMemcpyDirection,
                      "The direction puts the variable on the host.",
                      "leave the direction out: the default is right for host memory."};
    }
    require(offset <= variable.bytes, "The offset is past the variable's end.",
            "the offset comes before the direction, and is usually 0.");
    return rowsAt(variable.start + offset);
}

void copyTo(Call& call, const void* symbol, const void* from, size_t bytes, size_t offset,
            cudaMemcpyKind kind, Timing timing, cudaStream_t stream) {
    if (bytes == 0) return;
    const Rows to = rowsOfSymbol(symbol, offset, kind, cudaMemcpyHostToDevice);
    submitCopy(call, {to, rowsAt(from), {bytes}}, kind, timing, stream);
}

void copyFrom(Call& call, void* to, const void* symbol, size_t bytes, size_t offset,
              cudaMemcpyKind kind, Timing timing, cudaStream_t stream) {
    if (bytes == 0) return;
    const Rows from = rowsOfSymbol(symbol, offset, kind, cudaMemcpyDeviceToHost);
    submitCopy(call, {rowsAt(to), from, {bytes}}, kind, timing, stream);
}

}  // namespace

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
    return serve([&](Call& call) { call.store(address, requireVariable(symbol).start); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return serve([&](Call& call) { call.store(bytes, requireVariable(symbol).bytes); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
    return serve([&](Call& call) {
        copyTo(call, symbol, from, bytes, offset, kind, Timing::Blocking, nullptr);
    });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
    return serve([&](Call& call) {
        copyFrom(call, to, symbol, bytes, offset, kind, Timing::Blocking, nullptr);
    });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    return serve([&](Call& call) {
        copyTo(call, symbol, from, bytes, offset, kind, Timing::Async, stream);
    });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    return serve([&](Call& call) {
        copyFrom(call, to, symbol, bytes, offset, kind, Timing::Async, stream);
    });
}
