// How kernels use textures and surfaces.
#pragma once

#include "texture_api.h"

namespace primer {
namespace emulator {

// The variable that receives a texture's value.
struct Texel {
    void* bytes;
    size_t channelBytes;
    size_t channels;
};

template <typename T>
PRIMER_INLINE Texel texelIn(T& value) {
    using Channel = typename ChannelOf<T>::Type;
    static_assert(sizeof(Channel) <= 4, "a texture's channels have at most 32 bits");
    return {&value, sizeof(Channel), sizeof(value) / sizeof(Channel)};
}

void fetchFromTexture(Texel result, cudaTextureObject_t texture, int index);
void sampleTexture(Texel result, cudaTextureObject_t texture, float x, float y, bool is1D);

// `x` counts bytes.
void readSurface(void* value, size_t bytes, cudaSurfaceObject_t surface, int x, int y,
                 cudaSurfaceBoundaryMode mode);
void writeSurface(const void* value, size_t bytes, cudaSurfaceObject_t surface, int x, int y,
                  cudaSurfaceBoundaryMode mode);

}  // namespace emulator
}  // namespace primer

// NOLINTBEGIN(readability-identifier-naming)
template <typename T>
PRIMER_INLINE T tex1Dfetch(cudaTextureObject_t texture, int index) {
    T value;
    fetchFromTexture(primer::emulator::texelIn(value), texture, index);
    return value;
}
template <typename T>
PRIMER_INLINE T tex1D(cudaTextureObject_t texture, float x) {
    T value;
    sampleTexture(primer::emulator::texelIn(value), texture, x, 0, true);
    return value;
}
template <typename T>
PRIMER_INLINE T tex2D(cudaTextureObject_t texture, float x, float y) {
    T value;
    sampleTexture(primer::emulator::texelIn(value), texture, x, y, false);
    return value;
}
template <typename T>
PRIMER_INLINE T surf2Dread(cudaSurfaceObject_t surface, int x, int y,
                           cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    T value;
    primer::emulator::readSurface(&value, sizeof(T), surface, x, y, mode);
    return value;
}
template <typename T>
PRIMER_INLINE void surf2Dwrite(T value, cudaSurfaceObject_t surface, int x, int y,
                               cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    primer::emulator::writeSurface(&value, sizeof(T), surface, x, y, mode);
}

// clang-format off
template <typename T> PRIMER_INLINE T surf1Dread(cudaSurfaceObject_t surface, int x, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { return surf2Dread<T>(surface, x, 0, mode); }
template <typename T> PRIMER_INLINE void surf1Dwrite(T value, cudaSurfaceObject_t surface, int x, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { surf2Dwrite(value, surface, x, 0, mode); }

// The forms that store their result.
template <typename T> PRIMER_INLINE void tex1Dfetch(T* result, cudaTextureObject_t texture, int index) { *result = tex1Dfetch<T>(texture, index); }
template <typename T> PRIMER_INLINE void tex1D(T* result, cudaTextureObject_t texture, float x) { *result = tex1D<T>(texture, x); }
template <typename T> PRIMER_INLINE void tex2D(T* result, cudaTextureObject_t texture, float x, float y) { *result = tex2D<T>(texture, x, y); }
template <typename T> PRIMER_INLINE void surf1Dread(T* result, cudaSurfaceObject_t surface, int x, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { *result = surf1Dread<T>(surface, x, mode); }
template <typename T> PRIMER_INLINE void surf2Dread(T* result, cudaSurfaceObject_t surface, int x, int y, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { *result = surf2Dread<T>(surface, x, y, mode); }
// clang-format on
// NOLINTEND(readability-identifier-naming)
