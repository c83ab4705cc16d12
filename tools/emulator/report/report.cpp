// Prints each fault once, and decides how the program ends.
#include "report/report.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <mutex>

#include "emulator/checks.h"
#include "engine/engine.hpp"
#include "engine/progress.hpp"
#include "model/call_chains.hpp"
#include "model/device_output.hpp"
#include "model/observer.hpp"
#include "model/settings.hpp"
#include "report/json_file.hpp"
#include "report/printers.hpp"

namespace primer::emulator {
namespace {

bool keepsGoing = false;
size_t errorCount = 0;  // of those that make the program fail

// Several cores may crash at once. The first to get here keeps the lock until the program ends.
std::recursive_mutex& reportMutex() {
    static auto& mutex = *new std::recursive_mutex;
    return mutex;
}

std::vector<LocatedFault>& reported() {
    static auto& faults = *new std::vector<LocatedFault>;
    return faults;
}

bool isRepeat(const LocatedFault& fault) {
    return !fault.place.file.empty() &&
           std::any_of(reported().begin(), reported().end(), [&](const LocatedFault& earlier) {
               return earlier.kind == fault.kind && earlier.place.line == fault.place.line &&
                      earlier.place.file == fault.place.file;
           });
}

void flushProgramOutput() {
    std::cout.flush();
    std::fflush(nullptr);
}

void print(const LocatedFault& fault) {
    hideProgress();
    flushProgramOutput();
    std::fputs(faultAsText(fault).c_str(), stderr);
    reported().push_back(fault);
    writeFaultsAsJson(reported());  // now, because the program may crash next
}

[[noreturn]] void endProgram() {
    flushProgramOutput();
    _exit(1);
}

void warnOfUnshownOutput() {
    if (launchWithUnshownOutput() == nullptr) return;
    reportAndContinue({FaultId::KernelOutputLost,
                       {launchWithUnshownOutput()},
                       {"The kernel called printf, but the program ended without waiting for it. "
                        "On a GPU, the output may never appear."},
                       "call cudaDeviceSynchronize() after the launch."});
}

// This runs after the program's static destructors, which may still call CUDA.
__attribute__((destructor)) void finishReports() {
    const Unwatched unwatched;
    notify(&Observer::programEnded);
    warnOfUnshownOutput();
    if (reported().empty()) writeFaultsAsJson({});
    if (errorCount == 0 && !someFileWasNotWritten()) return;
    flushProgramOutput();
    if (keepsGoing && errorCount > 0) {
        std::fprintf(stderr, "The checker found %zu fault%s.\n", errorCount,
                     errorCount == 1 ? "" : "s");
    }
    endProgram();
}

void stopInDebugger(const Fault& fault) {
    if (!isBeingDebugged()) return;
    if (fault.thread && stopInGpuThread != nullptr && stopInGpuThread(*fault.thread)) return;
    std::raise(SIGTRAP);
}

}  // namespace

bool keepGoing() {
    return keepsGoing = true;
}

bool isKeepingGoing() {
    return keepsGoing;
}

std::vector<Site> callersFrom(Site site) {
    std::vector<Site> sites = deviceCallers();
    if (sites.empty()) sites = hostCallers();
    sites.insert(sites.begin(), site);
    return sites;
}

Site firstOwnOf(const std::vector<Site>& callers) {
    const std::lock_guard lock(reportMutex());
    const std::vector<SourceLine> lines = sourceLines(callers);
    const auto own = std::find_if(lines.begin(), lines.end(),
                                  [](const SourceLine& line) { return !line.file.empty(); });
    return callers.at(own == lines.end() ? 0 : own - lines.begin());
}

void reportAndContinue(const Fault& fault) {
    const Unwatched unwatched;
    const std::lock_guard lock(reportMutex());
    const LocatedFault located(fault);
    if (isRepeat(located)) return;
    print(located);
    errorCount += located.isError ? 1 : 0;
    notify(&Observer::faultReported, fault);
    if (located.isError) stopInDebugger(fault);
}

void report(const Fault& fault) {
    const bool isError = rowOf(fault.kind).severity == Severity::Error;
    if (isError && !keepsGoing && isObserved()) reportAndEnd(fault);
    if (isError) notify(&Observer::errorFound);
    reportAndContinue(fault);
}

void reportAndEnd(const Fault& fault) {
    const Unwatched unwatched;
    reportMutex().lock();
    std::cout.flush();
    flushDeviceOutput();
    notify(&Observer::errorFound);
    reportAndContinue(fault);
    if (keepsGoing) std::fputs("The program cannot go on after this fault.\n", stderr);
    notify(&Observer::programStopped);
    endProgram();
}

bool hasReportedErrors() {
    const std::lock_guard lock(reportMutex());
    return errorCount > 0;
}

void stop(const std::string& message) {
    const Unwatched unwatched;
    const std::ios_base::Init streams;  // a bad setting may be found before std::cout exists
    std::cout.flush();
    flushDeviceOutput();
    flushProgramOutput();
    std::fputs(message.c_str(), stderr);
    endProgram();
}

}  // namespace primer::emulator
