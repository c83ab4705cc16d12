#include "libraries/nvidia/thrust_work.hpp"

#include <cstring>
#include <utility>

#include "api/call.hpp"
#include "api/capture.hpp"
#include "emulator/thrust_work.h"
#include "libraries/nvidia/call_chains.hpp"
#include "model/fault.hpp"
#include "model/memory.hpp"
#include "scheduler/crashes.hpp"
#include "scheduler/scheduler.hpp"

namespace primer::emulator {
namespace {

// Only an observer's reports are worth the time that a chain takes.
Caller thrustCaller(const char* name) {
    const Unwatched unwatched;
    return {name, isObserved() ? callChains().capture() : __builtin_return_address(0)};
}

// A vector constructs its elements with for_each, and a copy can compute through its iterator.
const char* nameOfWork(ThrustCall algorithm) {
    const auto has = [&](const char* type) {
        return std::strstr(algorithm.signature, type) != nullptr;
    };
    const bool isVectors = has("allocator_traits_detail");
    const bool computes = has("transform_iterator") || has("transform_output_iterator") ||
                          has("permutation_iterator");
    if (computes && (isVectors || std::strstr(algorithm.name, "copy") != nullptr))
        return "thrust::copy with an iterator that computes";
    return isVectors ? "thrust::device_vector" : algorithm.name;
}

}  // namespace

bool isInKernel() {
    return inKernel();
}

bool isInDeviceCode() {
    return inKernel() || runningAlgorithm != nullptr;
}

// A real algorithm waits for its stream at its end. Waiting first orders it in the same way.
cudaError_t beginThrustWork(ThrustCall algorithm, cudaStream_t stream) {
    const auto takeTurn = [&](Call& call) {
        Stream& queue = call.stream(stream);
        requireNotCaptured(queue);
        call.submit(queue, Routine{[] {}, {}, {}}, Call::Then::Wait);
        auto* work = new Operation{Routine{}, call.caller};
        work->stream = queue.identity;
        runningAlgorithm = work;
    };
    return serve(takeTurn, thrustCaller(nameOfWork(algorithm)));
}

void requireThrustInputOnDevice(const volatile void* first) {
    const Unwatched unwatched;
    const MachineLock lock;
    if (memory().find(const_cast<const void*>(first)) != nullptr) return;
    reportAndEnd({{"host-pointer-used-in-a-kernel", "host pointer given to a library"},
                  {callChains().capture()},
                  {std::string(runningAlgorithm->caller.function) +
                   " runs on the device here, but its input is in memory that belongs to the CPU."},
                  "copy the data to a thrust::device_vector, or use the policy thrust::host."});
}

void endThrustWork() {
    const Unwatched unwatched;
    delete std::exchange(runningAlgorithm, nullptr);
}

cudaError_t allocateForThrust(void** pointer, size_t bytes, bool isManaged) {
    const auto allocate = [&](Call& call) {
        *pointer = nullptr;
        requireSafeForCaptures();
        if (bytes == 0) return;
        catchCrashes();
        const Region* region =
            memory().allocate({bytes, isManaged ? Space::Managed : Space::Device,
                               Region::Origin::Allocation, call.device.number, call.caller.site});
        if (region == nullptr) throw Refusal{cudaErrorMemoryAllocation, {}, {}};
        *pointer = region->start;
    };
    return serve(allocate, thrustCaller("Thrust's allocator"));
}

cudaError_t freeForThrust(void* pointer) {
    const cudaError_t error = cudaFree(pointer);
    if (error == cudaSuccess && pointer != nullptr) {
        const Unwatched unwatched;
        const MachineLock lock;
        if (Region* region = memory().find(pointer)) region->freedAt = thrustCaller(nullptr).site;
    }
    return error;
}

}  // namespace primer::emulator
