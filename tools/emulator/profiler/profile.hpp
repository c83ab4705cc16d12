// The counts as a reader wants them: by kernel and by source line, with totals and findings. A
// profile is the JSON of docs/profiler.md. The text and the page are made from that.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "profiler/costs.hpp"
#include "report/json_file.hpp"
#include "report/source_lines.hpp"

namespace primer::emulator {

using Lines = std::map<std::pair<SourceLine, Instruction>, Tally>;

// Over some kinds of instruction.
Tally sumOf(const Lines& lines, unsigned instructions = ~0U);

// A site's line, under a stand-in name if it has none.
SourceLine placeOf(Site site);

Json profileOf(const std::vector<const KernelCounts*>& kernels);

// findings.cpp: the counts that are worth acting on, by the steps that they waste.
using Findings = std::multimap<double, Json, std::greater<>>;
void addFindings(const std::string& name, const KernelCounts& kernel, const Lines& lines,
                 Findings& findings);

// profile_text.cpp
std::string decimalText(double value, int decimals = 1);
std::string percentText(double share);
std::string countText(uint64_t count, const std::string& noun);  // "1 block", "2 launches"
std::string profileAsText(const Json& profile);
std::string summaryAsText(const Json& kernel);  // without its lines

}  // namespace primer::emulator
