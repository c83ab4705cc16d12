// What the harnesses share. Each is run as: program [STAGE INPUT OUTPUT]...
// INPUT holds each argument as a 64-bit length and that many bytes, and OUTPUT holds each result in
// the same way. A harness knows no right answers: lab compares the output afterwards, out of the
// submission's reach.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

#include "cipher.hpp"
#include "glue.hpp"

namespace harness {

constexpr int kMaxArguments = 16;

struct Argument : Parameter {
    uint64_t bytes;
    void* host;
    void* copy;      // in device or pinned memory; null if the function is given the host's
    void* snapshot;  // on the device; null unless the result is to be taken from there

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

// What lab asks of this run, besides its results.
inline std::string request() {
    const char* text = getenv(kRequestVariable);
    return text != nullptr ? text : "";
}

inline std::string readFile(const char* path) {
    FILE* file = fopen(path, "rb");
    require(file != nullptr && fseek(file, 0, SEEK_END) == 0, "cannot read", path);
    std::string bytes(ftell(file), '\0');
    require(
        fseek(file, 0, SEEK_SET) == 0 && fread(&bytes[0], 1, bytes.size(), file) == bytes.size(),
        "cannot read", path);
    fclose(file);
    return bytes;
}

inline bool writeFile(const char* path, const std::string& bytes) {
    FILE* file = fopen(path, "wb");
    if (file == nullptr) return false;
    const bool isWhole = fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    return fclose(file) == 0 && isWhole;
}

// Puts each argument where the function expects it.
inline void load(const char* path, Argument* arguments) {
    const std::string bytes = Cipher(kKey, path).decrypt(readFile(path));
    for (size_t at = 0, i = 0; at < bytes.size(); ++i) {
        Argument& argument = arguments[i];
        static_cast<Parameter&>(argument) = kParameters[i];
        memcpy(&argument.bytes, &bytes[at], sizeof(argument.bytes));
        at += sizeof(argument.bytes);
        argument.host = malloc(argument.room());
        at += bytes.copy(static_cast<char*>(argument.host), argument.bytes, at);
        if (argument.memory == Memory::Host) continue;
        const bool isPinned = argument.memory == Memory::Pinned;
        check(isPinned ? cudaMallocHost(&argument.copy, argument.room())
                       : cudaMalloc(&argument.copy, argument.room()));
        check(cudaMemcpy(argument.copy, argument.host, argument.bytes,
                         isPinned ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice));
    }
}

inline void call(int stage, const Argument* arguments) {
    void* all[kMaxArguments];
    for (int i = 0; i < kMaxArguments; ++i) all[i] = arguments[i].data();
    if (!callLab(stage, all)) exit(kFunctionMissing);
}

// `words` are STAGE INPUT OUTPUT. `work` is given the stage and the arguments, and makes the call.
// A run's outputs and then its report share a cipher, so a report fits only its own outputs.
template <typename Work>
void runCase(char** words, Cipher& cipher, Work work) {
    Argument arguments[kMaxArguments] = {};
    load(words[1], arguments);
    work(atoi(words[0]), arguments);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    std::string results;
    for (const Argument& argument : arguments) {
        const void* from = argument.snapshot != nullptr ? argument.snapshot : argument.copy;
        const bool isPinned = from == argument.copy && argument.memory == Memory::Pinned;
        if (from != nullptr)
            check(cudaMemcpy(argument.host, from, argument.bytes,
                             isPinned ? cudaMemcpyHostToHost : cudaMemcpyDeviceToHost),
                  kFreedArray);
        if (!argument.isResult) continue;
        results.append(reinterpret_cast<const char*>(&argument.bytes), sizeof(argument.bytes));
        results.append(static_cast<const char*>(argument.host), argument.bytes);
    }
    require(writeFile(words[2], cipher.encrypt(std::move(results))), "cannot write", words[2]);
    for (const Argument& argument : arguments) {
        if (argument.memory == Memory::Pinned) check(cudaFreeHost(argument.copy), kFreedArray);
        if (argument.memory == Memory::Device) check(cudaFree(argument.copy), kFreedArray);
        if (argument.snapshot != nullptr) check(cudaFree(argument.snapshot));
        free(argument.host);
    }
}

}  // namespace harness
