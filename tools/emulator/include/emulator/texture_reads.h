// How kernels use textures and surfaces.
#pragma once

#include "texture_api.h"

namespace primer {
namespace emulator {

// A texture gives four channels of 32 bits. A narrower one is the low bits.
template <typename T>
PRIMER_DEVICE T texelOf(uint4 all) {
    using Channel = typename ChannelOf<T>::Type;
    static_assert(sizeof(Channel) <= 4, "a texture's channels have at most 32 bits");
    const unsigned words[] = {all.x, all.y, all.z, all.w};
    T value;
#pragma unroll
    for (size_t channel = 0; channel < sizeof(T) / sizeof(Channel); ++channel)
        __builtin_memcpy((Channel*)&value + channel, words + channel, sizeof(Channel));
    return value;
}

}  // namespace emulator
}  // namespace primer

#define PRIMER_TEXTURE(instruction, ...)                                                          \
    uint4 all;                                                                                    \
    asm volatile(instruction : "=r"(all.x), "=r"(all.y), "=r"(all.z), "=r"(all.w) : __VA_ARGS__); \
    return primer::emulator::texelOf<T>(all)

template <typename T>
PRIMER_DEVICE T tex1Dfetch(cudaTextureObject_t texture, int index) {
    PRIMER_TEXTURE("primer.tex.fetch {%0, %1, %2, %3}, %4, %5;", "l"(texture), "r"(index));
}
template <typename T>
PRIMER_DEVICE T tex1D(cudaTextureObject_t texture, float x) {
    PRIMER_TEXTURE("primer.tex.1d {%0, %1, %2, %3}, %4, %5;", "l"(texture), "f"(x));
}
template <typename T>
PRIMER_DEVICE T tex2D(cudaTextureObject_t texture, float x, float y) {
    PRIMER_TEXTURE("primer.tex.2d {%0, %1, %2, %3}, %4, %5, %6;", "l"(texture), "f"(x), "f"(y));
}

// On a surface, x counts bytes.
template <typename T>
PRIMER_DEVICE T surf2Dread(cudaSurfaceObject_t surface, int x, int y,
                           cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    static_assert(sizeof(T) <= 16, "a surface's elements have at most 16 bytes");
    uint4 all;
    asm volatile("primer.surf.read {%0, %1, %2, %3}, %4, %5, %6, %7, %8;"
                 : "=r"(all.x), "=r"(all.y), "=r"(all.z), "=r"(all.w)
                 : "l"(surface), "r"(x), "r"(y), "r"(int(mode)), "r"(int(sizeof(T)))
                 : "memory");
    T value;
    __builtin_memcpy((void*)&value, &all, sizeof(T));
    return value;
}
template <typename T>
PRIMER_DEVICE void surf2Dwrite(T value, cudaSurfaceObject_t surface, int x, int y,
                               cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {
    static_assert(sizeof(T) <= 16, "a surface's elements have at most 16 bytes");
    uint4 all{};
    __builtin_memcpy(&all, (const void*)&value, sizeof(T));
    asm volatile("primer.surf.write {%0, %1, %2, %3}, %4, %5, %6, %7, %8;" ::"r"(all.x), "r"(all.y),
                 "r"(all.z), "r"(all.w), "l"(surface), "r"(x), "r"(y), "r"(int(mode)),
                 "r"(int(sizeof(T)))
                 : "memory");
}

// clang-format off
template <typename T> PRIMER_DEVICE T surf1Dread(cudaSurfaceObject_t surface, int x, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { return surf2Dread<T>(surface, x, 0, mode); }
template <typename T> PRIMER_DEVICE void surf1Dwrite(T value, cudaSurfaceObject_t surface, int x, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { surf2Dwrite(value, surface, x, 0, mode); }

// The forms that store their result.
template <typename T> PRIMER_DEVICE void tex1Dfetch(T* result, cudaTextureObject_t texture, int index) { *result = tex1Dfetch<T>(texture, index); }
template <typename T> PRIMER_DEVICE void tex1D(T* result, cudaTextureObject_t texture, float x) { *result = tex1D<T>(texture, x); }
template <typename T> PRIMER_DEVICE void tex2D(T* result, cudaTextureObject_t texture, float x, float y) { *result = tex2D<T>(texture, x, y); }
template <typename T> PRIMER_DEVICE void surf1Dread(T* result, cudaSurfaceObject_t surface, int x, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { *result = surf1Dread<T>(surface, x, mode); }
template <typename T> PRIMER_DEVICE void surf2Dread(T* result, cudaSurfaceObject_t surface, int x, int y, cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { *result = surf2Dread<T>(surface, x, y, mode); }
// clang-format on
