// The arithmetic of a texture unit. Its precision is what an H100 was seen to have.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "api/textures.hpp"
#include "engine/arithmetic/modifiers.hpp"

namespace primer::emulator {

// One channel as it is stored: an integer with its sign, or the bits of a float or a half.
using Stored = int32_t;

constexpr int kWholeWeight = 256;  // a position between two texels has 8 bits

struct Weighted {
    Stored value;
    int weight;
};

using Layout = cudaChannelFormatDesc;

inline float floatIn(Stored value, const Layout& format) {
    return format.x == 32 ? scalar::bitCast<float>(value) : widen(Format::Half, value);
}

inline int largestOf(int bits, const Layout& format) {
    return (1 << (format.f == cudaChannelFormatKindSigned ? bits - 1 : bits)) - 1;
}

inline uint32_t fractionOf(int value, int largest) {
    return scalar::bitCast<uint32_t>(
        std::max(static_cast<float>(value) / static_cast<float>(largest), -1.0F));
}

// The values are lined up with the largest, and cut off 4 bits below its last one. The sum is
// rounded to the texture's own precision, with ties away from zero.
inline float blendFloats(const std::array<Weighted, 4>& texels, const Layout& format) {
    const int precision = format.x == 32 ? 24 : 11;
    float largest = 0;
    float plainSum = 0;
    for (const auto& [value, weight] : texels) {
        largest = std::max(largest, std::fabs(floatIn(value, format)));
        plainSum += floatIn(value, format) * (static_cast<float>(weight) / kWholeWeight);
    }
    if (largest == 0 || !std::isfinite(plainSum)) return plainSum;

    const int shift = precision + 3 - std::ilogb(largest);
    double sum = 0;
    for (const auto& [value, weight] : texels)
        sum += std::trunc(std::ldexp(double{floatIn(value, format)}, shift)) * weight;
    if (sum == 0) return 0;
    const int excess = std::ilogb(sum) + 1 - precision;
    return static_cast<float>(std::ldexp(std::round(std::ldexp(sum, -excess)), excess - shift) /
                              kWholeWeight);
}

// The result has 16 bits, also for a texture of bytes.
inline int blendIntegers(const std::array<Weighted, 4>& texels, const Layout& format) {
    int sum = 0;
    for (const auto& [value, weight] : texels) sum += value * weight;
    if (format.x == 16) return (sum + 128) >> 8;
    if (format.f == cudaChannelFormatKindUnsigned) return (sum * 257 + 128) >> 8;
    return sum + (((sum >> 4) + (sum >> 12) + 4) >> 3);
}

inline Stored storedAt(const char* bytes, const Layout& format) {
    Stored bits = 0;
    std::memcpy(&bits, bytes, format.x / 8);
    const int sign =
        format.f == cudaChannelFormatKindSigned && format.x < 32 ? 1 << (format.x - 1) : 0;
    return (bits ^ sign) - sign;
}

// For a texture of plain integers, the colour's bits are taken as they are.
inline Stored borderOf(const Texture& texture, size_t channel) {
    const Layout& format = texture.image.format;
    const float& colour = texture.sampling.borderColor[channel];
    if (format.f == cudaChannelFormatKindFloat && format.x == 16)
        return narrow(Format::Half, colour, Rounding::Zero);
    if (texture.sampling.readMode == cudaReadModeElementType)
        return storedAt(reinterpret_cast<const char*>(&colour), format);
    const float least = format.f == cudaChannelFormatKindSigned ? -1 : 0;
    return static_cast<Stored>(std::lrint(std::clamp(colour, least, 1.0F) *
                                          static_cast<float>(largestOf(format.x, format))));
}

// These two give what the kernel receives: an integer, or the bits of a float.
inline uint32_t convert(Stored value, const Texture& texture) {
    const Layout& format = texture.image.format;
    if (format.f == cudaChannelFormatKindFloat)
        return scalar::bitCast<uint32_t>(floatIn(value, format));
    if (texture.sampling.readMode == cudaReadModeElementType) return value;
    return fractionOf(value, largestOf(format.x, format));
}

inline uint32_t blend(const std::array<Weighted, 4>& texels, const Layout& format) {
    if (format.f == cudaChannelFormatKindFloat)
        return scalar::bitCast<uint32_t>(blendFloats(texels, format));
    return fractionOf(blendIntegers(texels, format), largestOf(16, format));
}

}  // namespace primer::emulator
