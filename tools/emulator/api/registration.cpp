// What each .cu file calls when its program starts, or its library is loaded or unloaded.
#include <cstring>

#include "api/work.hpp"
#include "emulator/images.h"
#include "engine/kernels.hpp"
#include "engine/modules.hpp"
#include "model/device.hpp"
#include "model/fault.hpp"
#include "model/variables.hpp"

using namespace primer::emulator;

namespace {

constexpr const char* kFatbinSignature = "\x50\xed\x55\xba";  // of nvcc's device code

struct FatbinWrapper {
    int magic;
    int version;
    const char* text;
};

}  // namespace

void primer::emulator::fileLoaded(void (*code)(), bool isWatched, const char* managed,
                                  const char* endOfManaged) {
    raisesFaults = false;
    Image& image = addImage(reinterpret_cast<const void*>(code));
    image.hasCudaFile = true;
    image.hasWatchedFile = image.hasWatchedFile || isWatched;
    image.managed = {reinterpret_cast<uintptr_t>(managed), size_t(endOfManaged - managed)};
}

void primer::emulator::fileUnloaded(void (*code)()) {
    Image& image = *imageAt(reinterpret_cast<const void*>(code));
    if (image.isProgram || !image.isLoaded) return;
    const MachineLock lock;
    waitForBacklog();
    releaseVariablesIn(image.whole, reinterpret_cast<const void*>(code));
    image.isLoaded = false;
}

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

EmbeddedModule* __cudaRegisterFatBinary(const FatbinWrapper* wrapper) {
    if (std::strncmp(wrapper->text, kFatbinSignature, 4) == 0) {
        stop(
            "error: the emulator does not support prebuilt GPU binaries, and this program has one. "
            "Build all its .cu files with cpu-nvcc.\n");
    }
    const MachineLock lock;
    return &addModule(wrapper->text);
}

int __cudaRegisterFunction(EmbeddedModule* module, const void* stub, const char* name) {
    const MachineLock lock;
    addKernel(*module, name, stub);
    return 0;
}

void __cudaRegisterVar(EmbeddedModule* module, char* onHost, const char* name) {
    const MachineLock lock;
    addVariable(*module, name, onHost, module->image.managed.holds(onHost));
}

void __cudaRegisterFatBinaryEnd(EmbeddedModule* module) {
    const MachineLock lock;
    placeVariablesOf(*module);
}

// Static destructors may still launch kernels.
void __cudaUnregisterFatBinary(EmbeddedModule* /*module*/) {}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
