#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "model/images.hpp"
#include "report/report.hpp"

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

// Python makes pending calls only there.
static bool isMainThread() {
    return syscall(SYS_gettid) == getpid();
}

bool isInPython() {
    return Py_IsInitialized != nullptr && Py_IsInitialized() != 0 && !programImage().hasCudaFile;
}

bool callWhenPythonResumes(int (*function)(void*)) {
    return isInPython() && isMainThread() && Py_AddPendingCall(function, nullptr) == 0;
}

// Until the library returns, later faults are mostly the first one's consequences.
bool raiseInPython(const std::string& report) {
    static auto& pending = *new std::string;
    const auto raise = [](void*) {
        PyErr_SetString(PyExc_RuntimeError, std::exchange(pending, "").c_str());
        hasRaisedFault = true;
        return -1;
    };
    if (isMainThread() && !pending.empty()) return true;
    std::fprintf(stderr, "%s\n", report.c_str());  // the library may yet end Python
    if (!callWhenPythonResumes(raise)) return false;
    pending = report;
    return true;
}

}  // namespace primer::emulator
