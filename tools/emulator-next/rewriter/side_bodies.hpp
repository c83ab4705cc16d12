// Puts the device's text of a function, or of a lambda, into the host's text of the file.
#pragma once

#include "rewriter/side_text.hpp"

namespace primer::emulator {

class SideBodies {
public:
    SideBodies(SideText& host, const SideText& device) : host_(host), device_(device) {}

    // The device's tokens go before the host's token at `place`, which may be one past the last.
    void insert(size_t place, size_t first, size_t last);

    void takeDeviceText(const ScopeItem& onHost, const ScopeItem& onDevice);

    // For a function that both sides call. It chooses its body when it runs.
    void keepBoth(const ScopeItem& onHost, const ScopeItem& onDevice);

    // For host code, which may hold __device__ lambdas.
    void mergeLambdas(const ScopeItem& onHost, const ScopeItem& onDevice);

    bool keptBoth() const { return keptBoth_; }
    std::string render() const { return host_.render() + ending_ + '\n'; }

private:
    void keepBothBodies(size_t hostBrace, size_t deviceBrace);

    SideText& host_;
    const SideText& device_;
    std::string ending_;
    bool keptBoth_ = false;
};

}  // namespace primer::emulator
