// What the harnesses share. Each is run as: program [STAGE INPUT OUTPUT]...
// INPUT holds each argument as a 64-bit length and that many bytes, and OUTPUT holds each result in
// the same way. A harness knows no right answers: lab compares the output afterwards, out of the
// submission's reach.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "glue.hpp"

namespace harness {

constexpr int kMaxArguments = 16;

struct Argument : Parameter {
    uint64_t bytes;
    void* host;
    void* copy;  // in device or pinned memory; null if the function is given the host's

    size_t room() const { return bytes > 0 ? bytes : 1; }  // so that no pointer is null
    void* data() const { return copy != nullptr ? copy : host; }
};

inline void require(bool condition, const char* what, const char* why, int exitCode = 1) {
    if (condition) return;
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", what, why);
    exit(exitCode);
}

inline void check(cudaError_t error, const char* what = "CUDA error") {
    require(error == cudaSuccess, what, cudaGetErrorString(error), kCudaFailed);
}

constexpr const char* kFreedArray = "an array that the function was given has been freed";

// Puts each argument where the function expects it. Returns how many there are.
inline int load(const char* path, Argument* arguments) {
    FILE* file = fopen(path, "rb");
    require(file != nullptr, "cannot read", path);
    int count = 0;
    for (; count < kMaxArguments; ++count) {
        Argument& argument = arguments[count];
        if (fread(&argument.bytes, sizeof(argument.bytes), 1, file) != 1) break;
        static_cast<Parameter&>(argument) = kParameters[count];
        argument.host = malloc(argument.room());
        require(fread(argument.host, 1, argument.bytes, file) == argument.bytes, "cannot read",
                path);
        if (argument.memory == Memory::Host) continue;
        const bool isPinned = argument.memory == Memory::Pinned;
        check(isPinned ? cudaMallocHost(&argument.copy, argument.room())
                       : cudaMalloc(&argument.copy, argument.room()));
        check(cudaMemcpy(argument.copy, argument.host, argument.bytes,
                         isPinned ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice));
    }
    fclose(file);
    return count;
}

inline void call(int stage, const Argument* arguments) {
    void* all[kMaxArguments];
    for (int i = 0; i < kMaxArguments; ++i) all[i] = arguments[i].data();
    if (!callLab(stage, all)) exit(kFunctionMissing);
}

// Writes the host's copy of each result.
inline void save(const char* path, const Argument* arguments, int count) {
    FILE* file = fopen(path, "wb");
    require(file != nullptr, "cannot write", path);
    for (int i = 0; i < count; ++i) {
        if (!arguments[i].isResult) continue;
        fwrite(&arguments[i].bytes, sizeof(arguments[i].bytes), 1, file);
        fwrite(arguments[i].host, 1, arguments[i].bytes, file);
    }
    require(fclose(file) == 0, "cannot write", path);
}

inline void release(const Argument& argument) {
    if (argument.memory == Memory::Pinned) check(cudaFreeHost(argument.copy), kFreedArray);
    if (argument.memory == Memory::Device) check(cudaFree(argument.copy), kFreedArray);
    free(argument.host);
}

// `work` is given the arguments, and makes the call.
template <typename Work>
void runCase(const char* input, const char* output, Work work) {
    Argument arguments[kMaxArguments] = {};
    const int count = load(input, arguments);
    work(arguments);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());

    for (const Argument& argument : arguments) {
        if (argument.memory == Memory::Host) continue;
        const bool isPinned = argument.memory == Memory::Pinned;
        check(cudaMemcpy(argument.host, argument.copy, argument.bytes,
                         isPinned ? cudaMemcpyHostToHost : cudaMemcpyDeviceToHost),
              kFreedArray);
    }
    save(output, arguments, count);
    for (const Argument& argument : arguments) release(argument);
}

}  // namespace harness
