// What gdb sees of one GPU thread.
//
// gdb can only debug native code. So with -G, cpu-nvcc gives each device function a native
// stand-in, which has the function's lines and variables but does no work (see
// driver/ir/stand_ins.cpp). Each GPU thread has a fiber that goes through the stand-ins as the
// engine runs the real functions.
#pragma once

#include <ucontext.h>

#include <cstdint>
#include <memory>
#include <vector>

namespace primer::emulator {

class Warp;

// What a waiting stand-in is told. Any other number is a line to go to, or a stand-in to call.
constexpr uint64_t kLeaveStandIn = 0;
constexpr uint64_t kStopInStandIn = 1;

struct GpuThread {
    // One call of a device function.
    struct Call {
        std::vector<uint64_t> variables;  // their addresses on the device
        std::vector<uint64_t> shown;      // where gdb finds them
    };

    GpuThread();
    GpuThread(const GpuThread&) = delete;
    GpuThread& operator=(const GpuThread&) = delete;

    // Runs the fiber until its stand-in waits again. This is where gdb's breakpoints are hit.
    void resume(uint64_t command);

    Warp* warp = nullptr;
    std::vector<Call> calls;
    std::vector<uint64_t> nextVariables;  // those of the call that is about to begin

    ucontext_t fiber{};
    std::unique_ptr<char[]> stack;
};

}  // namespace primer::emulator
