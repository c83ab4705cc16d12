// A kernel's reads of a texture: which texels a coordinate means, and with which weights.
#include "emulator/texture_reads.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "api/textures.hpp"
#include "libraries/device_access.hpp"
#include "libraries/texel_values.hpp"

namespace primer::emulator {
namespace {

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

class TextureRead {
public:
    TextureRead(cudaTextureObject_t handle, Texel result, const Origin& origin)
        : texture(requireTexture(handle, origin)), result_(result), origin_(origin) {
        std::memset(result.bytes, 0, result.channels * result.channelBytes);
    }

    void requireResource(bool isRight) const {
        if (isRight) return;
        const Unwatched unwatched;
        refuse(origin_, "wrong kind of texture",
               std::string(origin_.function) + " cannot read the texture created at " +
                   lineOf(texture.createdAt) + ". CUDA leaves the result undefined.",
               "read linear memory with tex1Dfetch, and an array or pitched memory with tex1D or "
               "tex2D.");
    }

    void takeOne(int64_t x, int64_t y) const {
        const std::array<Stored, 4> texel = load(x, y);
        for (size_t channel = 0; channel < channels(); ++channel)
            deliver(channel, convert(texel[channel], texture));
    }

    // The weight of the far corner is rounded, and the others make up the whole.
    void blendFour(const Axis& x, const Axis& y) const {
        const int far = (x.weightOfNext * y.weightOfNext + kWholeWeight / 2) / kWholeWeight;
        const int weights[] = {kWholeWeight - x.weightOfNext - y.weightOfNext + far,
                               x.weightOfNext - far, y.weightOfNext - far, far};
        std::array<std::array<Weighted, 4>, 4> byChannel{};
        for (unsigned corner = 0; corner < 4; ++corner) {
            if (weights[corner] == 0) continue;
            const std::array<Stored, 4> texel = load(x.index(corner % 2), y.index(corner / 2));
            for (size_t channel = 0; channel < channels(); ++channel)
                byChannel[channel][corner] = {texel[channel], weights[corner]};
        }
        for (size_t channel = 0; channel < channels(); ++channel)
            deliver(channel, blend(byChannel[channel], texture.image.format));
    }

    const Texture& texture;

private:
    static const Texture& requireTexture(cudaTextureObject_t handle, const Origin& origin) {
        requireKernel(origin);
        const Unwatched unwatched;
        if (const Texture* found = findTexture(handle)) return *found;
        refuse(origin, "invalid texture",
               "The texture object was never created, or has been destroyed.",
               "test the result of cudaCreateTextureObject, and pass the object by value.");
    }

    size_t channelBytes() const { return texture.image.format.x / 8; }
    size_t channels() const {
        return std::min(result_.channels, texture.image.elementBytes() / channelBytes());
    }

    std::array<Stored, 4> load(int64_t x, int64_t y) const {
        const Image& image = texture.image;
        const bool isBorder = x == kOutside || y == kOutside;
        if (!isBorder) watch(image.at(x, y), image.elementBytes(), Access::Kind::Read, origin_);
        std::array<Stored, 4> texel{};
        for (size_t channel = 0; channel < channels(); ++channel)
            texel[channel] =
                isBorder ? borderOf(texture, channel)
                         : storedAt(image.at(x, y) + channel * channelBytes(), image.format);
        return texel;
    }

    void deliver(size_t channel, uint32_t bits) const {
        std::memcpy(static_cast<char*>(result_.bytes) + channel * result_.channelBytes, &bits,
                    result_.channelBytes);
    }

    Texel result_;
    Origin origin_;
};

}  // namespace

void fetchFromTexture(Texel result, cudaTextureObject_t texture, int index) {
    const TextureRead read(texture, result, PRIMER_ORIGIN("tex1Dfetch"));
    read.requireResource(read.texture.resource == cudaResourceTypeLinear);
    if (index >= 0 && static_cast<size_t>(index) < read.texture.image.width) read.takeOne(index, 0);
}

void sampleTexture(Texel result, cudaTextureObject_t texture, float x, float y, bool is1D) {
    const TextureRead read(texture, result, PRIMER_ORIGIN(is1D ? "tex1D" : "tex2D"));
    read.requireResource(read.texture.resource != cudaResourceTypeLinear);
    const cudaTextureDesc& sampling = read.texture.sampling;
    const Axis column(x, read.texture.image.width, sampling.addressMode[0], sampling);
    const Axis row(y, read.texture.image.height, sampling.addressMode[1], sampling);
    if (sampling.filterMode == cudaFilterModeLinear) {
        read.blendFour(column, row);
    } else {
        read.takeOne(column.index(0), row.index(0));
    }
}

}  // namespace primer::emulator
