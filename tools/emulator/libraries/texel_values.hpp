// The arithmetic of a texture unit. Its precision is what an H100 was seen to have.
#pragma once

#include <array>
#include <cstdint>

#include "model/image.hpp"

namespace primer::emulator {

// One channel as it is stored: an integer with its sign, or the bits of a float or a half.
using Stored = int32_t;

constexpr int kWholeWeight = 256;  // a position between two texels has 8 bits

struct Weighted {
    Stored value;
    int weight;
};

Stored storedAt(const char* bytes, const cudaChannelFormatDesc& format);
Stored borderOf(const Texture& texture, size_t channel);

// These give what the kernel receives: an integer, or the bits of a float.
uint32_t convert(Stored value, const Texture& texture);
uint32_t blend(const std::array<Weighted, 4>& texels, const cudaChannelFormatDesc& format);

}  // namespace primer::emulator
