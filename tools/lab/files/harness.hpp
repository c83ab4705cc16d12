// What the two harnesses share. Each is run as: program [STAGE INPUT OUTPUT]...
// INPUT holds each argument as a 64-bit length and that many bytes, and OUTPUT holds each result in
// the same way. A harness knows no right answers: lab compares the output afterwards, out of the
// submission's reach.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace harness {

constexpr int kMaxArguments = 16;

struct Argument {
    uint64_t bytes;
    void* host;
    void* device;   // null if the function is given the host's copy
    bool isPinned;  // then `device` is pinned memory on the host
    bool isResult;

    size_t room() const { return bytes > 0 ? bytes : 1; }  // so that no pointer is null

    template <typename T>
    T* as() const {
        return static_cast<T*>(device != nullptr ? device : host);
    }
};

// lab appends these two to the harness, from the lab's list of arguments.
void prepareArguments(Argument* arguments);
void callLab(int stage, Argument* arguments);

inline void require(bool condition, const char* what, const char* why) {
    if (condition) return;
    fflush(stdout);
    fprintf(stderr, "\nharness: %s: %s\n", what, why);
    exit(1);
}

inline void check(cudaError_t error, const char* what = "CUDA error") {
    require(error == cudaSuccess, what, cudaGetErrorString(error));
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
        argument.host = malloc(argument.room());
        require(fread(argument.host, 1, argument.bytes, file) == argument.bytes, "cannot read",
                path);
    }
    fclose(file);

    prepareArguments(arguments);
    for (int i = 0; i < count; ++i) {
        const Argument& argument = arguments[i];
        if (argument.device == nullptr) continue;
        check(cudaMemcpy(argument.device, argument.host, argument.bytes,
                         argument.isPinned ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice));
    }
    return count;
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
    if (argument.device != nullptr)
        check(argument.isPinned ? cudaFreeHost(argument.device) : cudaFree(argument.device),
              kFreedArray);
    free(argument.host);
}

}  // namespace harness
