// Names source lines and threads, and ends the program with a report.
#pragma once

#include <string>
#include <vector>

#include "emulator/vector_types.h"

namespace primer::emulator {

struct SourceLine {
    std::string file;  // empty if unknown
    int line = 0;
};

// For each return address, the innermost line that is the program's own and not a library's.
std::vector<SourceLine> sourceLines(const std::vector<const void*>& sites);

// "file.cu:12"
std::string lineOf(const void* site);

// The same for code that is running now, whose callers can be searched too.
std::string currentLine(const void* site);

// "block (1,0,0), thread (5,0,0)", from their numbers in the running launch.
std::string describeThread(unsigned long long block, unsigned thread);

// Prints "LINE: error: TITLE", the running thread, the details and the cure, and exits with 1.
[[noreturn]] void reportFault(const std::string& line, const std::string& title,
                              const std::vector<std::string>& details, const std::string& cure);

[[noreturn]] void stop(const std::string& message);

}  // namespace primer::emulator
