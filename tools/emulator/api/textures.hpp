// The program's arrays, textures and surfaces.
#pragma once

#include "model/image.hpp"

namespace primer::emulator {

// These two throw a Refusal.
void requireKnownFormat(const cudaChannelFormatDesc* format);
const Image& arrayAt(cudaArray_const_t handle);

// Null if the handle means nothing. Kernels may call these: the launch holds the machine's lock.
const Texture* findTexture(cudaTextureObject_t handle);
const Image* findSurface(cudaSurfaceObject_t handle);

}  // namespace primer::emulator
