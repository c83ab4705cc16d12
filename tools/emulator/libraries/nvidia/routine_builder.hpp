// Collects the memory that a library's work touches, and puts the work in a stream.
//
// A real library takes any pointer, and its kernel fails later. Here a pointer that the work cannot
// use ends the program at the call, with or without --check.
#pragma once

#include <functional>

#include "api/call.hpp"

namespace primer::emulator {

class RoutineBuilder {
public:
    explicit RoutineBuilder(Call& call) : call_(call) {}

    // `name` is the argument's name in NVIDIA's manual.
    void reads(const char* name, const Routine::Area& area);
    void writes(const char* name, const Routine::Area& area);

    void submit(cudaStream_t stream, std::function<void()> function,
                Call::Then then = Call::Then::Return);

private:
    Call& call_;
    Routine routine_;
};

// For memory that the library's host code uses, such as alpha in cuBLAS's usual pointer mode.
void useOnHost(const Call& call, const char* name, const void* address, size_t bytes,
               Access::Kind kind, const char* fixForDevicePointer);

}  // namespace primer::emulator
