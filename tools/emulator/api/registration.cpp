// What clang's host code calls before main(), for each source file that has device code.
#include "engine/kernels.hpp"
#include "engine/modules.hpp"
#include "model/device.hpp"

using namespace primer::emulator;

namespace {

struct FatbinWrapper {
    int magic;
    int version;
    const char* text;
};

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

// The linker defines these if the program has __managed__ variables.
extern char __start_primer_managed[] __attribute__((weak));
extern char __stop_primer_managed[] __attribute__((weak));

EmbeddedModule* __cudaRegisterFatBinary(const FatbinWrapper* wrapper) {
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
    addVariable(*module, name, onHost,
                onHost >= __start_primer_managed && onHost < __stop_primer_managed);
}

void __cudaRegisterFatBinaryEnd(EmbeddedModule* module) {
    const MachineLock lock;
    placeVariablesOf(*module);
}

// Static destructors may still launch kernels.
void __cudaUnregisterFatBinary(EmbeddedModule* /*module*/) {}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
