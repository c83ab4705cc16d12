// The rewriter puts a ThrustScope at the start of each Thrust function that takes a policy.
#pragma once

#include "thrust_work.h"

namespace primer {
namespace emulator {

// Bases of the policies that mean the device, and of those that also name a stream.
struct OnDevice {};
struct InStream {
    cudaStream_t stream = nullptr;
};

class ThrustScope {
public:
    template <template <typename> class Base, typename Policy>
    ThrustScope(const Base<Policy>& policy, ThrustCall call) {
        const Policy* whole = static_cast<const Policy*>(&policy);
        if (!isOnDevice(whole) || isInDeviceCode()) return;
        const cudaError_t error = beginThrustWork(call, streamOf(whole));
        if (error != cudaSuccess) fail(error, call.name);
        hasBegun_ = true;
    }

    // For an algorithm whose input must be on the device.
    template <typename Policy, typename Iterator>
    ThrustScope(const Policy& policy, ThrustCall call, const Iterator& first, const Iterator& last)
        : ThrustScope(policy, call) {
        if (hasBegun_) checkInput(first, last);
    }

    ThrustScope(const ThrustScope&) = delete;
    ThrustScope& operator=(const ThrustScope&) = delete;
    ~ThrustScope() {
        if (hasBegun_) endThrustWork();
    }

private:
    [[noreturn]] static inline void fail(cudaError_t error, const char* name);  // thrust_errors.h

    static bool isOnDevice(const OnDevice* /*policy*/) { return true; }
    static bool isOnDevice(const void* /*policy*/) { return false; }
    static cudaStream_t streamOf(const InStream* policy) { return policy->stream; }
    static cudaStream_t streamOf(const void* /*policy*/) { return nullptr; }

    template <typename T>
    static void checkInput(T* first, T* last) {
        if (first != last) requireThrustInputOnDevice(first);
    }
    template <typename Iterator>
    static void checkInput(const Iterator& /*first*/, const Iterator& /*last*/) {}

    bool hasBegun_ = false;
};

}  // namespace emulator
}  // namespace primer
