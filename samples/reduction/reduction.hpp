#pragma once

#include <cfloat>
#include <cmath>
#include <cstddef>
#include <vector>

#include "primer/buffer.hpp"
#include "primer/variant.hpp"

namespace reduction {

// Device memory that the caller lends to a launch. Launches that follow each other can use the same
// workspace. Launches in different streams may run at the same time, so each stream needs its own.
struct Workspace {
    float* blockSums;
    unsigned* blocksFinished;  // zero before a launch, and zero again after it
};

// Owns a workspace for arrays of up to `size` floats.
class WorkspaceBuffer {
public:
    explicit WorkspaceBuffer(size_t size);

    Workspace get() { return {blockSums_.data(), blocksFinished_.data()}; }
    void poisonSums() { blockSums_.poison(); }

private:
    primer::DeviceBuffer<float> blockSums_;
    primer::DeviceBuffer<unsigned> blocksFinished_;
};

// *sum = in[0] + ... + in[size - 1]. Both are on the device, as cudaMalloc returned them. A stream
// is a queue of work for the GPU, and nullptr is the default one.
using Launch = void(const float* in, size_t size, Workspace workspace, float* sum,
                    cudaStream_t stream);

std::vector<primer::Variant<Launch>> variants();

// The most floats that one block of launchManyEach adds.
constexpr size_t kManyEachPerBlock = 32768;

void launchManyEach(const float* in, size_t size, Workspace workspace, float* sum,
                    cudaStream_t stream);
void launchSinglePass(const float* in, size_t size, Workspace workspace, float* sum,
                      cudaStream_t stream);

struct Expected {
    double sum = 0;
    double tolerance = 0;
};

// Each addition rounds by at most FLT_EPSILON / 2 of its result. Up to 2^32 floats, no value passes
// through more than 100 additions on its way to the sum, which bounds the error.
inline Expected reference(const std::vector<float>& values) {
    double sum = 0;
    double magnitude = 0;
    for (const float value : values) {
        sum += value;
        magnitude += std::abs(value);
    }
    return {sum, 100 * (FLT_EPSILON / 2) * magnitude};
}

}  // namespace reduction
