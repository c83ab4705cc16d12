// Calls a lab's function on each input, so that its results can be marked.
#include "harness.hpp"

#ifdef PRIMER_EMULATOR
#include <emulator/marked_call.h>
#endif

namespace harness {

void runCase(int stage, const char* input, const char* output) {
    Argument arguments[kMaxArguments] = {};
    const int count = load(input, arguments);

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
              kFreedArray);
    }
    save(output, arguments, count);
    for (const Argument& argument : arguments) release(argument);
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
