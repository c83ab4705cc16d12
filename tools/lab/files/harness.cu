// Calls a lab's function. Usage: program [STAGE INPUT OUTPUT]...
// Both files hold each argument as a 64-bit length and that many bytes. This program knows no right
// answers: lab compares the output afterwards, out of the submission's reach.
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#ifdef PRIMER_EMULATOR
#include <emulator/marked_call.h>
#endif

namespace harness {

constexpr int kMaxArguments = 16;

struct Argument {
    uint64_t bytes;
    void* host;
    void* device;   // null if the function is given the host's copy
    bool isPinned;  // then `device` is pinned memory on the host

    size_t room() const { return bytes > 0 ? bytes : 1; }  // so that no pointer is null

    template <typename T>
    T* as() const {
        return static_cast<T*>(device != nullptr ? device : host);
    }
};

// lab appends these two to this file, from the lab's list of arguments.
void allocateOnDevice(Argument* arguments);
void callLab(int stage, Argument* arguments);

void require(bool condition, const char* what, const char* why) {
    if (condition) return;
    fflush(stdout);
    fprintf(stderr, "\nharness: %s: %s\n", what, why);
    exit(1);
}

void check(cudaError_t error, const char* what = "CUDA error") {
    require(error == cudaSuccess, what, cudaGetErrorString(error));
}

int load(const char* path, Argument* arguments) {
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
    return count;
}

void save(const char* path, const Argument* arguments, int count) {
    FILE* file = fopen(path, "wb");
    require(file != nullptr, "cannot write", path);
    for (int i = 0; i < count; ++i) {
        fwrite(&arguments[i].bytes, sizeof(arguments[i].bytes), 1, file);
        fwrite(arguments[i].host, 1, arguments[i].bytes, file);
    }
    require(fclose(file) == 0, "cannot write", path);
}

void runCase(int stage, const char* input, const char* output) {
    Argument arguments[kMaxArguments] = {};
    const int count = load(input, arguments);
    allocateOnDevice(arguments);
    for (const Argument& argument : arguments) {
        if (argument.device == nullptr) continue;
        check(cudaMemcpy(argument.device, argument.host, argument.bytes,
                         argument.isPinned ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice));
    }

#ifdef PRIMER_EMULATOR
    for (int i = 0; i < count; ++i)
        primer::emulator::noteMarkedArgument(arguments[i].as<void>(), arguments[i].bytes);
    primer::emulator::beginMarkedCall();
#endif
    callLab(stage, arguments);
#ifdef PRIMER_EMULATOR
    primer::emulator::endMarkedCall();
    primer::emulator::reportIgnoredErrors();
#endif
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());

    for (const Argument& argument : arguments) {
        if (argument.device == nullptr) continue;
        check(cudaMemcpy(argument.host, argument.device, argument.bytes,
                         argument.isPinned ? cudaMemcpyHostToHost : cudaMemcpyDeviceToHost),
              "an array that the function was given has been freed");
        check(argument.isPinned ? cudaFreeHost(argument.device) : cudaFree(argument.device));
    }
    save(output, arguments, count);
    for (const Argument& argument : arguments) free(argument.host);
}

__global__ void doNothing() {}

}  // namespace harness

int main(int argc, char** argv) {
    if (argc == 1) {  // with no cases, it only tries the device
        harness::doNothing<<<1, 1>>>();
        harness::check(cudaGetLastError());
        harness::check(cudaDeviceSynchronize());
    }
    for (int i = 1; i + 2 < argc; i += 3) harness::runCase(atoi(argv[i]), argv[i + 1], argv[i + 2]);
    return 0;
}
