// An array in device memory that frees itself.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

#include "primer/check.hpp"

namespace primer {

template <typename T>
class DeviceBuffer {
public:
    explicit DeviceBuffer(size_t size) : size_(size) {
        if (size > SIZE_MAX / sizeof(T)) throw std::length_error("the buffer's size overflows");
        void* memory = nullptr;
        PRIMER_CHECK(cudaMalloc(&memory, bytes()));
        data_.reset(static_cast<T*>(memory));
    }

    explicit DeviceBuffer(const std::vector<T>& host) : DeviceBuffer(host.size()) { upload(host); }

    T* data() { return data_.get(); }
    const T* data() const { return data_.get(); }
    size_t size() const { return size_; }
    size_t bytes() const { return size_ * sizeof(T); }

    void upload(const std::vector<T>& host) {
        if (host.size() != size_) throw std::length_error("the upload is not the buffer's size");
        PRIMER_CHECK(cudaMemcpy(data(), host.data(), bytes(), cudaMemcpyHostToDevice));
    }

    std::vector<T> download() const {
        std::vector<T> host(size_);
        PRIMER_CHECK(cudaMemcpy(host.data(), data(), bytes(), cudaMemcpyDeviceToHost));
        return host;
    }

    // Sets every bit, which makes a float NaN, so that an element no thread writes stands out.
    void poison() {
        if (size_ > 0) PRIMER_CHECK(cudaMemset(data(), 0xff, bytes()));
    }

private:
    struct Free {
        void operator()(T* memory) const { cudaFree(memory); }
    };

    size_t size_;
    std::unique_ptr<T, Free> data_;
};

}  // namespace primer
