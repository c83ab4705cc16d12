// The data behind an array, a texture or a surface: rows of elements with one to four channels.
#pragma once

#include "emulator/texture_api.h"
#include "model/text.hpp"

namespace primer::emulator {

inline size_t elementBytesOf(const cudaChannelFormatDesc& format) {
    return (format.x + format.y + format.z + format.w) / 8;
}

struct Image {
    char* start;
    cudaChannelFormatDesc format;
    size_t width;
    size_t height;
    size_t pitch;

    size_t elementBytes() const { return elementBytesOf(format); }
    size_t rowBytes() const { return width * elementBytes(); }
    char* at(size_t x, size_t y) const { return start + y * pitch + x * elementBytes(); }
};

struct Texture {
    Image image;
    cudaResourceType resource;
    cudaTextureDesc sampling;
    Site createdAt;
};

}  // namespace primer::emulator
