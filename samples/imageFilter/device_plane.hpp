// One channel of an image in device memory, with padded rows.
#pragma once

#include <vector>

#include "filters.hpp"
#include "primer/buffer.hpp"

namespace image_filter {

class DevicePlane {
public:
    DevicePlane(int width, int height)
        : plane_(planeOf(width, height)), bytes_(plane_.pitch * height) {
        poison();  // wide loads read the padding too, though they make no use of it
    }

    Plane plane() const { return plane_; }
    uint8_t* data() { return bytes_.data(); }
    void poison() { bytes_.poison(); }

    void upload(const std::vector<uint8_t>& pixels) {
        copy(data(), plane_.pitch, pixels.data(), plane_.width, cudaMemcpyHostToDevice);
    }

    void downloadTo(std::vector<uint8_t>& pixels) {
        pixels.resize(static_cast<size_t>(plane_.width) * plane_.height);
        copy(pixels.data(), plane_.width, data(), plane_.pitch, cudaMemcpyDeviceToHost);
    }

    std::vector<uint8_t> download() {
        std::vector<uint8_t> pixels;
        downloadTo(pixels);
        return pixels;
    }

private:
    void copy(void* to, size_t toPitch, const void* from, size_t fromPitch,
              cudaMemcpyKind kind) const {
        if (bytes_.size() > 0)
            PRIMER_CHECK(
                cudaMemcpy2D(to, toPitch, from, fromPitch, plane_.width, plane_.height, kind));
    }

    Plane plane_;
    primer::DeviceBuffer<uint8_t> bytes_;
};

}  // namespace image_filter
