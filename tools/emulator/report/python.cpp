#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "model/fault.hpp"
#include "model/images.hpp"

// These belong to Python's stable interface. They are null in any other program.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
__attribute__((weak)) int Py_IsInitialized();
__attribute__((weak)) int Py_AddPendingCall(int (*function)(void*), void* argument);
__attribute__((weak)) void PyErr_SetString(void* type, const char* message);
__attribute__((weak)) extern void* PyExc_RuntimeError;
}
// NOLINTEND(readability-identifier-naming)

namespace primer::emulator {

bool isInPython() {
    return Py_IsInitialized != nullptr && Py_IsInitialized() != 0 && !programImage().hasCudaFile;
}

// Python makes a pending call before its next step, but only in its main thread. Until then, later
// faults are mostly the first one's consequences.
bool raiseInPython(const std::string& report) {
    static auto& pending = *new std::string;
    const auto raise = [](void*) {
        PyErr_SetString(PyExc_RuntimeError, std::exchange(pending, "").c_str());
        hasRaisedFault = true;
        return -1;
    };
    const bool isMainThread = syscall(SYS_gettid) == getpid();
    if (isMainThread && !pending.empty()) return true;
    std::fprintf(stderr, "%s\n", report.c_str());  // the library may yet end Python
    if (!isMainThread || Py_AddPendingCall(raise, nullptr) != 0) return false;
    pending = report;
    return true;
}

}  // namespace primer::emulator
