// A fault with its lines looked up, and its two printed forms.
#pragma once

#include <string>
#include <vector>

#include "model/fault.hpp"
#include "report/source_lines.hpp"

namespace primer::emulator {

struct LocatedFault {
    explicit LocatedFault(const Fault& fault);

    FaultId kind;
    bool isError;
    SourceLine place;
    std::string kernel;  // empty in host code
    std::string thread;  // "in kernel k, block (0,0,0), thread (5,0,0), launched at a.cu:9"
    std::vector<std::string> details;
    std::string fix;
    std::vector<SourceLine> related;  // the other lines that it names
};

std::string faultAsText(const LocatedFault& fault);

// Does nothing unless PRIMER_FAULTS_JSON names a file.
void writeFaultsAsJson(const std::vector<LocatedFault>& faults);

}  // namespace primer::emulator
