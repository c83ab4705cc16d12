// A kernel's reads and writes of a surface.
#include <algorithm>
#include <cstring>

#include "api/textures.hpp"
#include "emulator/texture_reads.h"
#include "libraries/device_access.hpp"

namespace primer::emulator {
namespace {

constexpr const char* kBytesFix = "give x in bytes: column * sizeof(element).";

// Null for a place outside the surface that counts as zero.
char* placeOnSurface(cudaSurfaceObject_t handle, size_t bytes, int x, int y,
                     cudaSurfaceBoundaryMode mode, const Origin& origin) {
    requireKernel(origin);
    const Unwatched unwatched;
    const Image* surface = findSurface(handle);
    if (surface == nullptr) {
        refuse(origin, "invalid surface",
               "The surface object was never created, or has been destroyed.",
               "test the result of cudaCreateSurfaceObject, and pass the object by value.");
    }
    const auto size = static_cast<int>(bytes);
    if (x % size != 0) {
        refuse(origin, "misaligned access",
               "On a surface, x counts bytes. Here it is " + std::to_string(x) +
                   ", which is not a multiple of " + std::to_string(size) + ".",
               kBytesFix);
    }
    const int nearestX = std::max(0, std::min(x, static_cast<int>(surface->rowBytes()) - size));
    const int nearestY = std::clamp(y, 0, static_cast<int>(surface->height) - 1);
    if ((x == nearestX && y == nearestY) || mode == cudaBoundaryModeClamp)
        return surface->at(0, nearestY) + nearestX;
    if (mode == cudaBoundaryModeZero) return nullptr;
    refuse(origin, "out-of-bounds surface access",
           "It asks for byte " + std::to_string(x) + " of row " + std::to_string(y) +
               ". The surface has " + std::to_string(surface->height) + " rows of " +
               std::to_string(surface->rowBytes()) + " bytes.",
           "guard the access with a test of both coordinates, or pass cudaBoundaryModeClamp or "
           "cudaBoundaryModeZero.");
}

}  // namespace

void readSurface(void* value, size_t bytes, cudaSurfaceObject_t surface, int x, int y,
                 cudaSurfaceBoundaryMode mode) {
    const Origin origin = PRIMER_ORIGIN("reading a surface");
    std::memset(value, 0, bytes);
    if (const char* place = placeOnSurface(surface, bytes, x, y, mode, origin)) {
        watch(place, bytes, Access::Kind::Read, origin);
        std::memcpy(value, place, bytes);
    }
}

void writeSurface(const void* value, size_t bytes, cudaSurfaceObject_t surface, int x, int y,
                  cudaSurfaceBoundaryMode mode) {
    const Origin origin = PRIMER_ORIGIN("writing a surface");
    if (char* place = placeOnSurface(surface, bytes, x, y, mode, origin)) {
        watch(place, bytes, Access::Kind::Write, origin);
        std::memcpy(place, value, bytes);
    }
}

}  // namespace primer::emulator
