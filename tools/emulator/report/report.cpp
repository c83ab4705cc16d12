// Prints each fault once, and decides how the program ends.
#include "report/report.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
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

namespace primer::emulator {
namespace {

size_t errorCount = 0;  // of those that make the program fail

struct Reports {
    // Several cores may crash at once. The first to get here keeps the lock until the program ends.
    std::recursive_mutex mutex;
    std::vector<Json> faults;
};

void writeFaults() {
    writeJsonFile("PRIMER_FAULTS_JSON", {{"schema", 1}, {"faults", lasting<Reports>().faults}});
}

void flushProgramOutput() {
    std::cout.flush();
    std::fflush(nullptr);
}

// A notebook does not number the lines of a string.
std::string quotedLine(const std::string& file, int number) {
    std::ifstream source(file);
    std::string line;
    for (int read = 0; read < number; ++read) std::getline(source, line);
    return source && number > 0 ? "  " + std::to_string(number) + " | " + line : "";
}

[[noreturn]] void endProgram() {
    flushProgramOutput();
    _exit(1);
}

// This runs after the program's static destructors, which may still call CUDA.
__attribute__((destructor)) void finishReports() {
    const Unwatched unwatched;
    raisesFaults = false;
    notify(&Observer::programEnded);
    if (const Site launch = launchWithUnshownOutput()) {
        reportAndContinue({FaultId::KernelOutputLost,
                           {launch},
                           {"The kernel called printf, but the program ended without waiting for "
                            "it. On a GPU, the output may never appear."},
                           "call cudaDeviceSynchronize() after the launch."});
    }
    if (lasting<Reports>().faults.empty()) writeFaults();
    if (errorCount == 0 && !someFileWasNotWritten) return;
    flushProgramOutput();
    if (isKeepingGoing && errorCount > 0) {
        std::fprintf(stderr, "The checker found %zu fault%s.\n", errorCount,
                     errorCount == 1 ? "" : "s");
    }
    endProgram();
}

}  // namespace

bool keepGoing() {
    return isKeepingGoing = true;
}

std::vector<Site> callersFrom(Site site) {
    std::vector<Site> sites = deviceCallers();
    if (sites.empty()) sites = hostCallers();
    sites.insert(sites.begin(), site);
    return sites;
}

Site firstOwnOf(const std::vector<Site>& callers) {
    const std::lock_guard lock(lasting<Reports>().mutex);
    const std::vector<SourceLine> lines = sourceLines(callers);
    const auto own = std::find_if(lines.begin(), lines.end(),
                                  [](const SourceLine& line) { return !line.file.empty(); });
    return callers.at(own == lines.end() ? 0 : own - lines.begin());
}

void reportAndContinue(const Fault& fault) {
    const Unwatched unwatched;
    const std::lock_guard lock(lasting<Reports>().mutex);
    std::vector<Json>& reported = lasting<Reports>().faults;
    const Json json = faultAsJson(fault);
    const auto isSame = [&](const Json& earlier) {
        return earlier["id"] == json["id"] && earlier["line"] == json["line"] &&
               earlier["file"] == json["file"];
    };
    const bool isError = rowOf(fault.kind).severity == Severity::Error;
    const bool isRaised = isError && !isKeepingGoing && (raisesFaults || isInPython());
    if (!isRaised && json["line"] != 0 && std::any_of(reported.begin(), reported.end(), isSame))
        return;
    showProgressOf(nullptr);
    flushProgramOutput();
    if (!isRaised) std::fputs(json.value("text", "").c_str(), stderr);
    reported.push_back(json);
    writeFaults();  // now, because the program may crash next
    notify(&Observer::faultReported, fault);
    if (isRaised) {
        const std::string text = json.value("text", "") + quotedLine(json["file"], json["line"]);
        if (raisesFaults) raiseFault(text);
        raiseInPython(text);  // host code made the mistake, and goes on until it returns
    }
    if (!isError || isRaised) return;
    ++errorCount;
    if (!isBeingDebugged()) return;
    if (fault.thread && stopInGpuThread != nullptr && stopInGpuThread(*fault.thread)) return;
    std::raise(SIGTRAP);
}

void report(const Fault& fault) {
    const bool isError = rowOf(fault.kind).severity == Severity::Error;
    if (isError && !isKeepingGoing && isObserved() && !isInPython()) reportAndEnd(fault);
    if (isError) notify(&Observer::errorFound);
    reportAndContinue(fault);
}

void reportAndEnd(const Fault& fault) {
    const Unwatched unwatched;
    const std::lock_guard lock(lasting<Reports>().mutex);
    std::cout.flush();
    flushDeviceOutput();
    notify(&Observer::errorFound);
    reportAndContinue(fault);
    if (raisesFaults) raiseFault("The call cannot go on after this fault.");
    if (isKeepingGoing) std::fputs("The program cannot go on after this fault.\n", stderr);
    notify(&Observer::programStopped);
    endProgram();
}

bool hasReportedErrors() {
    const std::lock_guard lock(lasting<Reports>().mutex);
    return errorCount > 0;
}

void raiseFault(const Text& report) {
    const std::lock_guard lock(lasting<Reports>().mutex);
    std::string text;
    for (const Text::Piece& piece : report.pieces)
        text += piece.site != nullptr ? bestLineOf(piece.site).text() : piece.words;
    hasRaisedFault = true;
    throw RaisedFault(text.substr(0, text.find_last_not_of('\n') + 1));
}

void stop(const std::string& message) {
    if (raisesFaults) raiseFault(message);
    const Unwatched unwatched;
    const std::ios_base::Init streams;  // a bad setting may be found before std::cout exists
    std::cout.flush();
    flushDeviceOutput();
    flushProgramOutput();
    std::fputs(message.c_str(), stderr);
    endProgram();
}

}  // namespace primer::emulator
