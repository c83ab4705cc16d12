// Prints each fault once, and decides how the program ends.
#include "report/report.hpp"

#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <mutex>

#include "emulator/checks.h"
#include "engine/engine.hpp"
#include "engine/progress.hpp"
#include "model/device_output.hpp"
#include "model/observer.hpp"
#include "model/settings.hpp"
#include "report/json_file.hpp"
#include "report/printers.hpp"

namespace primer::emulator {
namespace {

bool keepsGoing = false;
void (*explainError)() = nullptr;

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
               return earlier.kind.id == fault.kind.id && earlier.place.line == fault.place.line &&
                      earlier.place.file == fault.place.file;
           });
}

void flushProgramOutput() {
    std::cout.flush();
    std::fflush(nullptr);
}

[[noreturn]] void endProgram() {
    flushProgramOutput();
    _exit(1);
}

void warnOfUnshownOutput() {
    if (launchWithUnshownOutput() == nullptr) return;
    reportAndContinue({"kernel output lost",
                       {launchWithUnshownOutput()},
                       {"The kernel called printf, but the program ended without waiting for it. "
                        "On a GPU, the output may never appear."},
                       "call cudaDeviceSynchronize() after the launch.",
                       std::nullopt,
                       Fault::Severity::Warning});
}

// This runs after the program's static destructors, which may still call CUDA.
__attribute__((destructor)) void finishReports() {
    const Unwatched unwatched;
    notify(&Observer::programEnded);
    warnOfUnshownOutput();
    if (reported().empty()) writeFaultsAsJson({});
    const auto errors = std::count_if(reported().begin(), reported().end(),
                                      [](const LocatedFault& fault) { return fault.isError; });
    if (errors == 0 && !someFileWasNotWritten()) return;
    flushProgramOutput();
    if (keepsGoing && errors > 0)
        std::fprintf(stderr, "The checker found %td fault%s.\n", errors, errors == 1 ? "" : "s");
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

void beforeEachError(void (*explain)()) {
    explainError = explain;
}

std::vector<Site> callersFrom(Site site) {
    if (std::vector<Site> sites = deviceCallers(); !sites.empty()) {
        sites.insert(sites.begin(), site);
        return sites;
    }
    std::array<void*, 32> callers{};
    const int count = backtrace(callers.data(), callers.size());
    std::vector<Site> sites{site};
    sites.insert(sites.end(), callers.begin(), callers.begin() + count);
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
    hideProgress();
    flushProgramOutput();
    std::fputs(faultAsText(located).c_str(), stderr);
    reported().push_back(located);
    writeFaultsAsJson(reported());  // now, because the program may crash next
    notify(&Observer::faultReported, fault);
    if (located.isError) stopInDebugger(fault);
}

void report(const Fault& fault) {
    const bool isError = fault.severity == Fault::Severity::Error;
    if (isError && !keepsGoing) reportAndEnd(fault);
    if (isError && explainError != nullptr) explainError();
    reportAndContinue(fault);
}

void reportAndEnd(const Fault& fault) {
    const Unwatched unwatched;
    reportMutex().lock();
    std::cout.flush();
    flushDeviceOutput();
    if (explainError != nullptr) explainError();
    reportAndContinue(fault);
    if (keepsGoing) std::fputs("The program cannot go on after this fault.\n", stderr);
    notify(&Observer::programStopped);
    endProgram();
}

void explain(const Fault& fault) {
    const std::lock_guard lock(reportMutex());
    hideProgress();
    flushProgramOutput();
    std::fputs(faultAsText(LocatedFault(fault)).c_str(), stderr);
    stopInDebugger(fault);
}

bool hasReportedErrors() {
    const std::lock_guard lock(reportMutex());
    return std::any_of(reported().begin(), reported().end(),
                       [](const LocatedFault& fault) { return fault.isError; });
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
