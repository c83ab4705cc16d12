// The counts as a reader wants them: by kernel and by source line, with totals and findings. A
// profile is the JSON of docs/profiler.md. The text and the page are made from that.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "profiler/counts.hpp"
#include "report/json_file.hpp"
#include "report/source_lines.hpp"

namespace primer::emulator {

// A line, and the calls that led to it. So a helper has a place for each of its callers.
struct Place : SourceLine {
    std::vector<SourceLine> callers{};  // innermost first

    bool operator<(const Place& other) const {
        return std::tie(file, line, callers) < std::tie(other.file, other.line, other.callers);
    }
};

// Under a stand-in name if the site has no line.
Place placeOf(Site site);

// mix.cpp: the kinds of instruction that a kernel has run, and where the costly kinds are.
struct Mix {
    // In a GPU's instructions, of which a function such as sinf has many.
    struct Slots {
        double total = 0;
        std::map<Place, double> byPlace;

        void add(Site site, double more);
        Place worstPlace() const;
    };

    explicit Mix(const KernelCounts& kernel);

    double lanesInArithmetic() const {
        return arithmetic > 0 ? arithmeticLanes / arithmetic : kLanes;
    }

    std::map<std::string, double> warpInstructions;  // by kind
    double slots = 0;
    double arithmetic = 0;
    double arithmeticLanes = 0;
    Slots idle;  // the idle lanes' share, where at least half are idle
    Slots doubles;
    Slots local;
    uint64_t widenings = 0;  // from float to double
    uint64_t narrowings = 0;
};

void to_json(Json& json, const Place& place);  // NOLINT(readability-identifier-naming)

using Lines = std::map<std::pair<Place, Instruction>, Tally>;

// Over some kinds of instruction.
Tally sumOf(const Lines& lines, unsigned instructions = ~0U);

// `copies` is null for one piece of a program's work. Such a piece is usually made small on
// purpose, so it gets no findings about its size.
Json profileOf(const std::vector<const KernelCounts*>& kernels, const Copies* copies);

// findings.cpp: what is worth acting on, by the microseconds that it would save.
using Findings = std::multimap<double, Json, std::greater<>>;
void addFindings(const std::string& name, const KernelCounts& kernel, const Lines& lines,
                 const Mix& mix, bool isWholeProgram, Findings& findings);
void addFindings(const Copies& copies, double kernelMicroseconds, Findings& findings);

// profile_text.cpp
std::string decimalText(double value, int decimals = 1);
std::string percentText(double share);
std::string countText(uint64_t count, const std::string& noun);  // "1 block", "2 launches"
std::string profileAsText(const Json& profile);
std::string summaryAsText(const Json& kernel);  // without its lines

}  // namespace primer::emulator
