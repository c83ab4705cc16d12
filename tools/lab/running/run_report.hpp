// The contract between lab and its harness on the emulator: a request goes in, and one report comes
// out. The report is made inside the submission's process, so an index in it may be out of range.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lab/content/json_optional.hpp"

namespace primer::lab {

// One element of an argument.
struct Cell {
    size_t argument;
    size_t index;
};

struct RunRequest {
    struct Argument {
        std::string name;
        size_t elementBytes;
        bool isInput;  // these two are false for one that the case's stage does not take
        bool isResult;
    };

    std::string reportFile;
    std::vector<Argument> arguments;
    std::optional<Cell> wrongCell;  // to look for the cause of
    bool profiles;
    bool keepsGoing;  // past the checker's faults
};

struct Launch {
    std::array<uint64_t, 3> grid{};
    std::array<uint64_t, 3> block{};

    uint64_t blocks() const { return grid[0] * grid[1] * grid[2]; }
    uint64_t blockThreads() const { return block[0] * block[1] * block[2]; }

    // "<<<4, 256>>>" or "<<<dim3(2, 3), dim3(16, 16)>>>"
    std::string text() const;
};

struct Place {
    std::string file;  // empty if it is not known
    size_t line = 0;

    std::string text() const;
};

// What the call did that may explain its marks.
struct Clues {
    struct FreedArray {
        size_t argument;
        bool isByReset;
        Place place;
    };
    struct EarlyReturn {
        Place barrier;
        unsigned absentThreads;
        unsigned blockThreads;
    };
    struct Overwrite {
        uint64_t bits;  // of the value that was lost
        Place stored;
        Place overwritten;
    };

    uint64_t inputsLeftToHost = 0;         // values that went there, and that no kernel read
    std::vector<size_t> readyMadeResults;  // arguments that the host had before any kernel's output
    std::vector<std::string> libraryCalls;  // of host code, for work on the device
    std::optional<FreedArray> freedArray;
    std::optional<EarlyReturn> earlyReturn;
    std::optional<Overwrite> overwrite;  // of the request's wrong cell
};

struct RunReport {
    struct Fault {
        std::string id;  // of a row of the emulator's faults.def
        std::string title;
        std::string text;
    };
    struct Refusal {
        Launch launch;
        std::string cause;
        std::string fix;
    };

    std::vector<Fault> faults;  // the errors, in order
    std::optional<Launch> largestLaunch;
    std::optional<Refusal> refusal;        // the first
    std::map<std::string, double> counts;  // by their names in kCounts
    Clues clues;
    std::string profile;   // for people, if one was asked for
    bool isFinal = false;  // the program has ended

    // Throws if the run did not give it, so that it cannot pass for 0.
    double count(const std::string& name) const;
};

// What the timing harness reports, on a GPU.
struct TimingReport {
    double seconds;
    int capability;
    int multiprocessors;
    int clockKhz;
    int memoryClockKhz;
    int memoryBusBits;
    int isIntegrated;
};

// A run that crashed may have left no report, or part of one. It then has no counts.
RunReport reportIn(const std::string& text);
TimingReport timingIn(const std::string& text);

// Reading one of these from JSON throws if any key is missing.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cell, argument, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunRequest::Argument, name, elementBytes, isInput, isResult)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunRequest, reportFile, arguments, wrongCell, profiles,
                                   keepsGoing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Launch, grid, block)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Clues::FreedArray, argument, isByReset, place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Clues::EarlyReturn, barrier, absentThreads, blockThreads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Clues::Overwrite, bits, stored, overwritten)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Clues, inputsLeftToHost, readyMadeResults, libraryCalls,
                                   freedArray, earlyReturn, overwrite)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunReport::Fault, id, title, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunReport::Refusal, launch, cause, fix)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunReport, faults, largestLaunch, refusal, counts, clues,
                                   profile, isFinal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TimingReport, seconds, capability, multiprocessors, clockKhz,
                                   memoryClockKhz, memoryBusBits, isIntegrated)

// File names need not be UTF-8.
inline std::string jsonTextOf(const nlohmann::json& json) {
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace primer::lab
