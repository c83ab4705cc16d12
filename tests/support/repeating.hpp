// Huge device arrays that repeat a short random tile, so that the host never holds one whole.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

#include "primer/buffer.hpp"
#include "primer/compare.hpp"

namespace primer::test {

// A prime, so that an index that wraps at 2^31 or 2^32 lands on a different value.
constexpr size_t kTileSize = 1'000'003;

template <typename T>
DeviceBuffer<T> repeated(const std::vector<T>& tile, size_t size) {
    DeviceBuffer<T> buffer(size);
    size_t filled = std::min(tile.size(), size);
    PRIMER_CHECK(
        cudaMemcpy(buffer.data(), tile.data(), filled * sizeof(T), cudaMemcpyHostToDevice));
    for (; filled < size; filled *= 2) {
        PRIMER_CHECK(cudaMemcpy(buffer.data() + filled, buffer.data(),
                                std::min(filled, size - filled) * sizeof(T),
                                cudaMemcpyDeviceToDevice));
    }
    return buffer;
}

template <typename T>
std::vector<T> partOf(const DeviceBuffer<T>& buffer, size_t first, size_t count) {
    std::vector<T> part(count);
    PRIMER_CHECK(
        cudaMemcpy(part.data(), buffer.data() + first, count * sizeof(T), cudaMemcpyDeviceToHost));
    return part;
}

template <typename T>
Verdict compareRepeated(const DeviceBuffer<T>& actual, std::vector<T> tile) {
    std::vector<T> part(tile.size());
    for (size_t first = 0; first < actual.size(); first += tile.size()) {
        tile.resize(std::min(tile.size(), actual.size() - first));
        part.resize(tile.size());
        const size_t bytes = part.size() * sizeof(T);
        PRIMER_CHECK(cudaMemcpy(part.data(), actual.data() + first, bytes, cudaMemcpyDeviceToHost));
        if (std::memcmp(part.data(), tile.data(), bytes) == 0) continue;
        return {false,
                "from element " + std::to_string(first) + ": " + compare(part, tile).message};
    }
    return {};
}

}  // namespace primer::test
