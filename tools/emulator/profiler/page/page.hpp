// PRIMER_PROFILE_HTML: one self-contained page that draws a profile. web/ has what runs in it.
#pragma once

#include <map>
#include <vector>

#include "profiler/page/access_sample.hpp"
#include "profiler/page/stream_log.hpp"
#include "report/printers.hpp"

namespace primer::emulator {

constexpr const char* kPageVariable = "PRIMER_PROFILE_HTML";

// What the page needs beyond the counts.
struct PageRecords {
    std::map<const KernelCounts*, AccessSample> samples;
    StreamLog streams;
    std::vector<LocatedFault> faults;
};

void writePage(const std::vector<const KernelCounts*>& kernels, const PageRecords& records);

}  // namespace primer::emulator
