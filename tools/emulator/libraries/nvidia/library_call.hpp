// What every function of cuBLAS and cuRAND shares. Unlike the runtime's functions, they return
// statuses of their own, and cudaGetLastError never hears of them.
#pragma once

#include <functional>

#include "api/call.hpp"

// As a default argument, this names the library function that the program called, and the place.
#define PRIMER_LIBRARY_CALLER {__builtin_FUNCTION(), __builtin_return_address(0)}

namespace primer::emulator {

struct LibraryStatus {
    int code;
    const char* name;
};
#define PRIMER_STATUS(status) (::primer::emulator::LibraryStatus{status, #status})

struct LibraryRefusal {
    LibraryStatus status;
    Text cause;
    Text fix;
};

// Runs a function's body, and returns 0 or the code of a LibraryRefusal that it throws. If the
// runtime refuses something, the status is `runtimeFailed`.
int serveLibrary(const std::function<void(Call&)>& body, LibraryStatus runtimeFailed,
                 Caller caller);

// Ends the program, for something that only a real GPU's library can do.
[[noreturn]] void refuseMissingFeature(const Call& call, const std::string& feature);

}  // namespace primer::emulator
