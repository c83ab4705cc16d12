// With --check or --profile, a kernel keeps instructions that a GPU would never run. So for its
// estimate, a child process makes the same launch with the code of a plain build. Whatever that
// launch writes or prints is lost with the child.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>

#include "timing/estimate.hpp"

namespace primer::emulator {

class PlainRun {
public:
    // Starts the child, unless the kernel is plain already. Call it before the real launch begins.
    explicit PlainRun(const Operation& launch);
    ~PlainRun();
    PlainRun(const PlainRun&) = delete;
    PlainRun& operator=(const PlainRun&) = delete;

    // Call it after the real launch. Empty if there was no child, or if its launch did not end.
    std::optional<Measurement> result() const;

private:
    pid_t child_ = -1;
    int pipe_ = -1;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace primer::emulator
