// A cudaArray is ordinary device memory here, whose address the program never learns.
#include "api/textures.hpp"
#include "api/transfers.hpp"

using namespace primer::emulator;

namespace {

Rows partOf(cudaArray_const_t handle, size_t x, size_t y, const Box& box) {
    const TexelArray& array = liveArrays.at(handle);
    require(box.isEmpty() || (x <= array.rowBytes() && box.width <= array.rowBytes() - x &&
                              y <= array.height && box.height <= array.height - y),
            "The copy runs past the array's edge.",
            "give the x offset and the width in bytes, and the y offset and the height in rows.");
    return rowsAt(array.start + y * array.pitch + x, array.pitch);
}

}  // namespace

void primer::emulator::requireKnownFormat(const cudaChannelFormatDesc* format) {
    requirePointer(format);
    const auto [x, y, z, w, kind] = *format;
    const bool isKnownSize = x == 32 || x == 16 || (x == 8 && kind != cudaChannelFormatKindFloat);
    const bool areAlike = z == w && (z == 0 ? y == 0 || y == x : y == x && z == x);
    if (isKnownSize && areAlike && kind < cudaChannelFormatKindNone) return;
    throw Refusal{cudaErrorInvalidChannelDescriptor,
                  "An element must have 1, 2 or 4 equal channels of 8, 16 or 32 bits.",
                  "use cudaCreateChannelDesc<T>() with a type such as float, int2 or uchar4. There "
                  "are no textures of double or float3."};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
    return serve([&](Call& call) {
        call.store(array, nullptr);
        requireKnownFormat(format);
        requireKnownFlags((flags & ~cudaArraySurfaceLoadStore) == 0);
        const auto& [mostColumns, mostRows] = deviceProperties().maxTexture2D;
        require(width > 0 && width <= size_t(mostColumns) && height <= size_t(mostRows),
                "An array has 1 to 131072 columns, and at most 65536 rows.",
                "give the width in elements. For more data, use linear memory and tex1Dfetch.");
        TexelArray image{nullptr, *format, width, std::max<size_t>(height, 1),
                         width * elementBytesOf(*format)};
        allocate(call, reinterpret_cast<void**>(&image.start), image.pitch * image.height,
                 Space::Device);
        *array = const_cast<cudaArray_t>(liveArrays.add(image));
    });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    return serve([&](Call& call) {
        if (array == nullptr) return;
        freeOnDevice(call, liveArrays.at(array).start);
        liveArrays.remove(array);
    });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
    return serve([&](Call& call) { call.store(format, liveArrays.at(array).format); });
}

// An array's rows have no padding, so these two simply go on in the next one.
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
    return serve([&](Call& call) {
        submitCopy(call, {partOf(to, x, y, {1}), rowsAt(from), {bytes}}, kind);
    });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
    return serve([&](Call& call) {
        submitCopy(call, {rowsAt(to), partOf(from, x, y, {1}), {bytes}}, kind);
    });
}

// clang-format off
PRIMER_BLOCKING_AND_ASYNC(cudaMemcpy2DToArray,
    (cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width, size_t height, cudaMemcpyKind kind),
    submitCopy(call, copyOfRows(partOf(to, x, y, {width, height}), rowsAt(from, pitch), {width, height}), kind, stream))

PRIMER_BLOCKING_AND_ASYNC(cudaMemcpy2DFromArray,
    (void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width, size_t height, cudaMemcpyKind kind),
    submitCopy(call, copyOfRows(rowsAt(to, pitch), partOf(from, x, y, {width, height}), {width, height}), kind, stream))
// clang-format on
