// A mistake in the program, as data. The report layer prints it, and defines the functions here.
#pragma once

#include <atomic>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "model/fault_id.hpp"
#include "model/running.hpp"
#include "model/text.hpp"

namespace primer::emulator {

struct Fault {
    FaultId kind;
    // Innermost first. The first that is in the program's own source gives the fault its line.
    std::vector<Site> callers;
    std::vector<Text> details;
    Text fix;
    std::optional<Running> thread{};  // none for host code
};

// `site`, then the callers of the code that is running now.
std::vector<Site> callersFrom(Site site);

// The first that is in the program's own source, and not in a library's template.
Site firstOwnOf(const std::vector<Site>& callers);

// An error ends a watched program, unless it was built with --keep-going. Any other goes on as it
// would on a GPU, but its exit code will be 1.
void report(const Fault& fault);

// For a fault that the program cannot get past.
[[noreturn]] void reportAndEnd(const Fault& fault);

bool hasReportedErrors();

// For a problem of the emulator's own, such as a bad setting.
[[noreturn]] void stop(const std::string& message);

// A notebook must survive its kernels' faults. So while this thread is in a call from Python, the
// functions above throw an error's report, where they would print it or end the program.
inline thread_local bool raisesFaults = false;

struct RaisedFault : std::runtime_error {
    using runtime_error::runtime_error;
};

[[noreturn]] void raiseFault(const Text& report);

// The exception cuts work short at any point, so the devices and the observers must then tidy up.
inline std::atomic<bool> hasRaisedFault{false};

// Whether Python is the program, so that all CUDA code is in libraries that it has loaded.
bool isInPython();

// For a library that no exception can leave, because ctypes has called it. Prints the report, and
// has Python raise it when the library returns. Returns false if Python cannot.
bool raiseInPython(const std::string& report);

}  // namespace primer::emulator
