// What every API function shares: the lock, the current device, and the way errors are returned.
#pragma once

#include <functional>

#include "model/device.hpp"
#include "model/fault.hpp"

namespace primer::emulator {

[[noreturn]] inline void refuse(Text cause, Text fix, cudaError_t error = cudaErrorInvalidValue) {
    throw Refusal{error, std::move(cause), std::move(fix)};
}

inline void require(bool isValid, const char* cause, const char* fix,
                    cudaError_t error = cudaErrorInvalidValue) {
    if (!isValid) refuse(cause, fix, error);
}

inline void requirePointer(const void* argument) {
    require(argument != nullptr, "One of its arguments is a null pointer.",
            "check that the memory was allocated. For a result, pass a variable's address.");
}

inline void requireKnownFlags(bool areKnown) {
    require(areKnown, "It was given a flag or a value that it does not take.",
            "use the constants that CUDA's manual lists for this function.");
}

// `isOldNews` says that an earlier call has returned the error.
void requireNoStickyError(const Device& device, bool isOldNews);

inline thread_local int currentDevice = 0;

// Whether this thread's latest call came from a PyTorch extension. Such a call waits for its work,
// and lets a RaisedFault pass.
inline thread_local bool servesPyTorch = false;

class Call {
public:
    explicit Call(Caller from);
    ~Call();

    // These throw a Refusal for a number or handle that means nothing.
    static Device& deviceNumbered(int number);
    Stream& stream(cudaStream_t handle);

    // Puts the work in the stream, and runs it. A stream that is being captured only notes it.
    enum class Then { Return, Wait };
    void submit(Stream& stream, Work work, Then then = Then::Return);
    static void start(Stream& stream, Operation description, Then then = Then::Return);

    // Waiting also shows what kernels printed, and throws the error of one that failed.
    enum class Wait { Implicit, Explicit };
    static void waitFor(const Clock& work, Device& on, Wait wait = Wait::Implicit);
    static void waitForAllOn(Device& on, Wait wait = Wait::Implicit);

    // Gives the program a result. The checker sees this as the program's own store.
    template <typename T, typename Value>
    void store(T* result, const Value& value) const {
        requirePointer(result);
        noteHostAccess(result, sizeof(T), Access::Kind::Write, Access::Manner::Plain);
        *result = value;
    }

    // Call while a RaisedFault is being handled. Returns what the program is told.
    static cudaError_t errorFor(const RaisedFault& fault);

protected:
    void noteHostAccess(const void* address, size_t bytes, Access::Kind kind,
                        Access::Manner manner) const;

private:
    MachineLock lock_;

public:
    Caller caller;
    Device& device;
    const Kernel* launchedKernel = nullptr;
};

// Runs an API function's body, and returns the error of a Refusal that it throws.
// The default argument is worked out in the API function, and so names it and its caller.
#define PRIMER_CALLER {__builtin_FUNCTION(), __builtin_return_address(0)}
cudaError_t serve(const std::function<void(Call&)>& body, Caller caller = PRIMER_CALLER);

// The same for the few functions that still work after a kernel has failed.
cudaError_t serveAlways(const std::function<void(Call&)>& body, Caller caller = PRIMER_CALLER);

// allocation.cpp: the work of cudaMalloc and its kin, and of cudaFree.
Region* allocate(Call& call, void** pointer, size_t bytes, Space space);
void freeOnDevice(Call& call, void* pointer);

// Turns a crash of host code into a report, where a mistake with CUDA explains it.
void catchCrashes();

// The callback that this CPU thread is running; null if it runs the program's own code.
inline thread_local const Operation* runningCallback = nullptr;

}  // namespace primer::emulator
