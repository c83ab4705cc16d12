// Notices threads that spin on a value, so that others can run, and a spin that will never end.
#pragma once

#include <array>
#include <cstdint>

#include "scheduler/launch_run.hpp"

namespace primer::emulator {

class Polling {
public:
    void join(LaunchRun& launch) { launch_ = &launch; }

    // The running thread is about to read `address`.
    bool shouldGiveWay(const void* address, size_t bytes);

    void sawProgress() {
        fruitlessPolls_ = 0;
        if (isStuck_) setStuck(false);
    }

private:
    struct Poll {
        const void* address;
        uint64_t value;
    };

    void setStuck(bool isStuck);
    void considerHang();

    LaunchRun* launch_ = nullptr;
    std::array<Poll, kMaxThreads> lastPolls_{};
    uint64_t polls_ = 0;
    uint64_t fruitlessPolls_ = 0;
    bool isStuck_ = false;
    bool allWereStuck_ = false;
};

}  // namespace primer::emulator
