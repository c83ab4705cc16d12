// A kernel's reads of a texture: which texels a coordinate means, and how they are blended. The
// precision is what an H100 was seen to have.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>

#include "api/textures.hpp"
#include "engine/actions.hpp"
#include "engine/arithmetic/modifiers.hpp"
#include "engine/engine.hpp"

namespace primer::emulator {
namespace {

// One channel as it is stored: an integer with its sign, or the bits of a float or a half.
using Stored = int32_t;

constexpr int kWholeWeight = 256;  // a position between two texels has 8 bits

struct Weighted {
    Stored value;
    int weight;
};

using Layout = cudaChannelFormatDesc;

float floatIn(Stored value, const Layout& format) {
    return format.x == 32 ? scalar::bitCast<float>(value) : widen(Format::Half, value);
}

int largestOf(int bits, const Layout& format) {
    return (1 << (format.f == cudaChannelFormatKindSigned ? bits - 1 : bits)) - 1;
}

uint32_t fractionOf(int value, int largest) {
    return scalar::bitCast<uint32_t>(
        std::max(static_cast<float>(value) / static_cast<float>(largest), -1.0F));
}

// The values are lined up with the largest, and cut off 4 bits below its last one. The sum is
// rounded to the texture's own precision, with ties away from zero.
float blendFloats(const std::array<Weighted, 4>& texels, const Layout& format) {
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
int blendIntegers(const std::array<Weighted, 4>& texels, const Layout& format) {
    int sum = 0;
    for (const auto& [value, weight] : texels) sum += value * weight;
    if (format.x == 16) return (sum + 128) >> 8;
    if (format.f == cudaChannelFormatKindUnsigned) return (sum * 257 + 128) >> 8;
    return sum + (((sum >> 4) + (sum >> 12) + 4) >> 3);
}

Stored storedAt(const char* bytes, const Layout& format) {
    Stored bits = 0;
    std::memcpy(&bits, contentsAt(bytes), format.x / 8);
    const int sign =
        format.f == cudaChannelFormatKindSigned && format.x < 32 ? 1 << (format.x - 1) : 0;
    return (bits ^ sign) - sign;
}

// For a texture of plain integers, the colour's bits are taken as they are.
Stored borderOf(const Texture& texture, size_t channel) {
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
uint32_t convert(Stored value, const Texture& texture) {
    const Layout& format = texture.image.format;
    if (format.f == cudaChannelFormatKindFloat)
        return scalar::bitCast<uint32_t>(floatIn(value, format));
    if (texture.sampling.readMode == cudaReadModeElementType) return value;
    return fractionOf(value, largestOf(format.x, format));
}

uint32_t blend(const std::array<Weighted, 4>& texels, const Layout& format) {
    if (format.f == cudaChannelFormatKindFloat)
        return scalar::bitCast<uint32_t>(blendFloats(texels, format));
    return fractionOf(blendIntegers(texels, format), largestOf(16, format));
}

constexpr int64_t kOutside = -1;

// A coordinate, as the texel at or before it and the weight of the next.
class Axis {
public:
    Axis(float coordinate, size_t size, cudaTextureAddressMode mode,
         const cudaTextureDesc& sampling)
        : size_(static_cast<int64_t>(size)), mode_(mode) {
        const bool isNormalised = sampling.normalizedCoords != 0;
        if (!isNormalised && mode != cudaAddressModeBorder) mode_ = cudaAddressModeClamp;
        double position = std::isnan(coordinate) ? 0 : std::clamp(coordinate, -0x1p30F, 0x1p30F);
        if (isNormalised) position *= static_cast<double>(size);
        if (sampling.filterMode == cudaFilterModeLinear) {
            position = std::floor((position - 0.5) * kWholeWeight + 0.5) / kWholeWeight;
            weightOfNext = static_cast<int>((position - std::floor(position)) * kWholeWeight);
        }
        first_ = static_cast<int64_t>(std::floor(position));
    }

    int64_t index(unsigned offset) const {
        const int64_t wanted = first_ + offset;
        if (mode_ == cudaAddressModeClamp) return std::clamp<int64_t>(wanted, 0, size_ - 1);
        if (mode_ == cudaAddressModeBorder)
            return wanted >= 0 && wanted < size_ ? wanted : kOutside;
        const int64_t period = mode_ == cudaAddressModeMirror ? 2 * size_ : size_;
        const int64_t wrapped = (wanted % period + period) % period;
        return wrapped < size_ ? wrapped : period - 1 - wrapped;
    }

    int weightOfNext = 0;

private:
    int64_t size_;
    cudaTextureAddressMode mode_;
    int64_t first_;
};

// One lane's read: up to four texels, of which those outside the image have no address.
struct Sample {
    const Texture* texture = nullptr;  // null if the result is zero
    bool isBlended = false;
    std::array<const char*, 4> texels{};
    std::array<int, 4> weights{};

    uint32_t channel(size_t number) const {
        if (texture == nullptr) return 0;
        const cudaChannelFormatDesc& format = texture->image.format;
        const size_t offset = number * format.x / 8;
        if (offset >= elementBytesOf(format)) return 0;
        std::array<Weighted, 4> values{};
        for (size_t corner = 0; corner < 4; ++corner) {
            if (weights[corner] == 0) continue;
            values[corner] = {texels[corner] == nullptr ? borderOf(*texture, number)
                                                        : storedAt(texels[corner] + offset, format),
                              weights[corner]};
        }
        return isBlended ? blend(values, format) : convert(values[0].value, *texture);
    }
};

Sample fetched(const Texture& texture, int index) {
    if (index < 0 || static_cast<size_t>(index) >= texture.image.width) return {};
    return {&texture, false, {texture.image.at(index, 0)}, {kWholeWeight}};
}

// The weight of the far corner is rounded, and the others make up the whole.
Sample sampled(const Texture& texture, float column, float row) {
    const cudaTextureDesc& sampling = texture.sampling;
    const Axis x(column, texture.image.width, sampling.addressMode[0], sampling);
    const Axis y(row, texture.image.height, sampling.addressMode[1], sampling);
    const int far = (x.weightOfNext * y.weightOfNext + kWholeWeight / 2) / kWholeWeight;
    Sample sample{&texture, sampling.filterMode == cudaFilterModeLinear};
    sample.weights = {kWholeWeight - x.weightOfNext - y.weightOfNext + far, x.weightOfNext - far,
                      y.weightOfNext - far, far};
    for (unsigned corner = 0; corner < 4; ++corner) {
        const int64_t across = x.index(corner % 2);
        const int64_t down = y.index(corner / 2);
        if (sample.weights[corner] != 0 && across != kOutside && down != kOutside)
            sample.texels[corner] = texture.image.at(across, down);
    }
    return sample;
}

const Texture& requireTexture(cudaTextureObject_t handle, bool isFetch, Lanes lane) {
    const Texture* texture = liveTextures.find(handle);
    if (texture == nullptr) {
        failLanes(lane, cudaErrorIllegalAddress,
                  {FaultId::InvalidTexture,
                   {},
                   {"The texture object was never created, or has been destroyed."},
                   "test the result of cudaCreateTextureObject, and pass the object by value."});
    }
    if (isFetch == (texture->resource == cudaResourceTypeLinear)) return *texture;
    failLanes(lane, cudaErrorIllegalAddress,
              {FaultId::WrongKindOfTexture,
               {},
               {"This function cannot read the texture created at " + lineOf(texture->createdAt) +
                ". CUDA leaves the result undefined."},
               "read linear memory with tex1Dfetch, and an array or pitched memory with tex1D or "
               "tex2D."});
}

// The lanes may read different textures, and a request has one size of element.
void locateTexels(const Step& step, const PerLane<Sample>& samples, size_t corner) {
    PerLane<uint64_t> addresses{};
    std::map<size_t, Lanes> lanesBySize;
    forEachLane(step.lanes, [&](unsigned lane) {
        addresses[lane] = reinterpret_cast<uint64_t>(samples[lane].texels[corner]);
        if (addresses[lane] != 0)
            lanesBySize[samples[lane].texture->image.elementBytes()] |= Lanes{1} << lane;
    });
    for (const auto& [bytes, lanes] : lanesBySize) {
        Request request =
            requestFor(step, lanes, bytes, Access::Kind::Read, Access::Manner::Texture);
        locate(step, request, StateSpace::Global, addresses.data());
    }
}

}  // namespace

// {four channels}, texture, x, y
void actions::readTexture(Step& step) {
    const Unwatched unwatched;
    const bool isFetch = step.opcode().has("fetch");
    PerLane<Sample> samples;
    forEachLane(step.lanes, [&](unsigned lane) {
        const Texture& texture = requireTexture(step.bits(4, lane), isFetch, Lanes{1} << lane);
        samples[lane] = isFetch
                            ? fetched(texture, step.values<int>(5)[lane])
                            : sampled(texture, step.values<float>(5)[lane],
                                      step.operandCount() > 6 ? step.values<float>(6)[lane] : 0);
    });
    for (size_t corner = 0; corner < 4; ++corner) locateTexels(step, samples, corner);
    forEachLane(step.lanes, [&](unsigned lane) {
        for (size_t channel = 0; channel < 4; ++channel)
            step.set(channel, lane, samples[lane].channel(channel));
    });
}

}  // namespace primer::emulator
