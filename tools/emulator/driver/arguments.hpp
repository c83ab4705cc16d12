// Reads nvcc's command line. Its forms (-Xcompiler, -lineinfo beside -lm) are beyond CLI11.
#pragma once

#include <stdexcept>
#include <string>

#include "driver/words.hpp"

namespace primer::emulator {

class ArgumentError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Arguments {
    Words inputs;  // files and -l libraries, in the order given
    Words preprocessorFlags;
    Words compilerFlags;  // also used to preprocess and to link
    Words linkerFlags;
    std::string output;
    std::string compiler;
    std::string standard = "c++17";
    bool everySourceIsCuda = false;
    bool compileOnly = false;
    bool dependenciesOnly = false;
    bool debug = false;
    bool check = false;
    bool keepGoing = false;
    bool profile = false;
    bool relaxedConstexpr = false;
    bool run = false;
    bool quiet = false;
    bool warnOfCudaArch = true;
    bool verbose = false;
    bool help = false;
    bool version = false;

    bool watched() const { return check || profile; }
};

Arguments parseArguments(const Words& words);

}  // namespace primer::emulator
