// A kernel's reads of a texture: addressing, conversion and filtering, as an H100 does them.
#include "emulator/texture_reads.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "api/textures.hpp"
#include "emulator/narrow_floats.h"
#include "emulator/warp.h"
#include "libraries/device_access.hpp"

namespace primer::emulator {
namespace {

constexpr int kSteps = 256;  // a position between two texels has 8 bits
constexpr int64_t kOutside = -1;

// Four channels, each an integer or the bits of a float.
using Channels = std::array<uint32_t, 4>;

uint32_t bitsOfFloat(double value) {
    return static_cast<uint32_t>(wordOf(static_cast<float>(value)));
}

const Texture& requireTexture(cudaTextureObject_t handle, const Origin& origin) {
    requireKernel(origin);
    const Unwatched unwatched;
    if (const Texture* texture = findTexture(handle)) return *texture;
    refuse(origin, "invalid texture",
           "The texture object was never created, or has been destroyed.",
           "test the result of cudaCreateTextureObject, and pass the object by value.");
}

uint32_t channelAt(const char* bytes, const Texture& texture) {
    const cudaChannelFormatDesc& format = texture.image.format;
    uint32_t bits = 0;
    std::memcpy(&bits, bytes, format.x / 8);
    if (format.x == 32) return bits;
    if (format.f == cudaChannelFormatKindFloat) return bitsOfFloat(widen(Format::Half, bits));
    const int sign = format.f == cudaChannelFormatKindSigned ? 1 << (format.x - 1) : 0;
    const int value = (static_cast<int>(bits) ^ sign) - sign;
    if (texture.sampling.readMode == cudaReadModeElementType) return value;
    const double largest = (1 << format.x) - sign - 1;
    return bitsOfFloat(std::max(value / largest, -1.0));
}

Channels texelAt(const Texture& texture, int64_t x, int64_t y, const Origin& origin) {
    const Image& image = texture.image;
    const size_t channelBytes = image.format.x / 8;
    Channels channels{};
    if (x == kOutside || y == kOutside) {
        std::memcpy(channels.data(), texture.sampling.borderColor,
                    image.elementBytes() / channelBytes * sizeof(float));
        return channels;
    }
    watch(image.at(x, y), image.elementBytes(), Access::Kind::Read, origin);
    for (size_t i = 0; i * channelBytes < image.elementBytes(); ++i)
        channels[i] = channelAt(image.at(x, y) + i * channelBytes, texture);
    return channels;
}

// A coordinate, as the texel at or before it and the way on to the next.
class Axis {
public:
    Axis(float coordinate, size_t size, cudaTextureAddressMode mode,
         const cudaTextureDesc& sampling)
        : size_(static_cast<int64_t>(size)), mode_(mode) {
        const bool isNormalised = sampling.normalizedCoords != 0;
        if (!isNormalised && mode != cudaAddressModeBorder) mode_ = cudaAddressModeClamp;
        double position = std::isnan(coordinate) ? 0 : std::clamp(coordinate, -0x1p30F, 0x1p30F);
        if (isNormalised) position *= static_cast<double>(size);
        if (sampling.filterMode == cudaFilterModeLinear)
            position = std::floor((position - 0.5) * kSteps + 0.5) / kSteps;
        first_ = static_cast<int64_t>(std::floor(position));
        if (sampling.filterMode == cudaFilterModeLinear)
            steps = static_cast<int>((position - std::floor(position)) * kSteps);
    }

    int64_t index(int offset) const {
        const int64_t wanted = first_ + offset;
        if (mode_ == cudaAddressModeClamp) return std::clamp<int64_t>(wanted, 0, size_ - 1);
        if (mode_ == cudaAddressModeBorder)
            return wanted >= 0 && wanted < size_ ? wanted : kOutside;
        const int64_t period = mode_ == cudaAddressModeMirror ? 2 * size_ : size_;
        const int64_t wrapped = (wanted % period + period) % period;
        return wrapped < size_ ? wrapped : period - 1 - wrapped;
    }

    int steps = 0;

private:
    int64_t size_;
    cudaTextureAddressMode mode_;
    int64_t first_;
};

Channels filter(const Texture& texture, const Axis& x, const Axis& y, const Origin& origin) {
    const int far = (x.steps * y.steps + kSteps / 2) / kSteps;
    const int weights[2][2] = {{kSteps - x.steps - y.steps + far, x.steps - far},
                               {y.steps - far, far}};
    std::array<double, 4> sums{};
    for (int row = 0; row < 2; ++row) {
        for (int column = 0; column < 2; ++column) {
            if (weights[row][column] == 0) continue;
            const Channels texel = texelAt(texture, x.index(column), y.index(row), origin);
            for (size_t i = 0; i < sums.size(); ++i)
                sums[i] += double{Bits<float>{texel[i]}.value} * weights[row][column];
        }
    }
    Channels result{};
    for (size_t i = 0; i < sums.size(); ++i) result[i] = bitsOfFloat(sums[i] / kSteps);
    return result;
}

void deliver(const Channels& channels, const Texel& result) {
    for (size_t i = 0; i < result.channels; ++i)
        std::memcpy(static_cast<char*>(result.bytes) + i * result.channelBytes, &channels[i],
                    result.channelBytes);
}

[[noreturn]] void refuseResource(const Texture& texture, const Origin& origin) {
    const Unwatched unwatched;
    refuse(
        origin, "wrong kind of texture",
        std::string(origin.function) + " cannot read the texture created at " +
            lineOf(texture.createdAt) + ". A GPU gives wrong values here, with no error.",
        "read linear memory with tex1Dfetch, and an array or pitched memory with tex1D or tex2D.");
}

}  // namespace

void fetchFromTexture(Texel result, cudaTextureObject_t handle, int index) {
    const Origin origin = PRIMER_ORIGIN("tex1Dfetch");
    const Texture& texture = requireTexture(handle, origin);
    if (texture.resource != cudaResourceTypeLinear) refuseResource(texture, origin);
    const bool isInside = index >= 0 && static_cast<size_t>(index) < texture.image.width;
    deliver(isInside ? texelAt(texture, index, 0, origin) : Channels{}, result);
}

void sampleTexture(Texel result, cudaTextureObject_t handle, float x, float y, bool is1D) {
    const Origin origin = PRIMER_ORIGIN(is1D ? "tex1D" : "tex2D");
    const Texture& texture = requireTexture(handle, origin);
    if (texture.resource == cudaResourceTypeLinear) refuseResource(texture, origin);
    const cudaTextureDesc& sampling = texture.sampling;
    const Axis column(x, texture.image.width, sampling.addressMode[0], sampling);
    const Axis row(y, texture.image.height, sampling.addressMode[1], sampling);
    deliver(sampling.filterMode == cudaFilterModeLinear
                ? filter(texture, column, row, origin)
                : texelAt(texture, column.index(0), row.index(0), origin),
            result);
}

}  // namespace primer::emulator
