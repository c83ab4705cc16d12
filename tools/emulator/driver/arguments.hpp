// Reads nvcc's command line. Its forms (-Xcompiler, -lineinfo beside -lm) are beyond CLI11.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <set>
#include <string>

#include "app/errors.hpp"
#include "driver/text.hpp"

namespace primer::emulator {

using ArgumentError = app::UsageError;

// What a command makes. Given two, it stops at the earlier one.
enum class Product { Dependencies, PreprocessedText, Objects, DeviceLink, Archive, Program };

struct Architecture {
    int number = 80;          // __CUDA_ARCH__ is ten times this
    bool isSpecific = false;  // as sm_90a is
};

struct Arguments {
    Words inputs;  // files and -l libraries, in the order given
    Words preprocessorFlags;
    Words dependencyFlags;  // such as -MD
    Words compilerFlags;    // also used to preprocess and to link
    Words linkerFlags;
    Words runArguments;
    std::set<std::string> targets;  // of -arch and -gencode, such as compute_75
    Words command;                  // what follows --as-nvcc
    Words flagsForCommand;          // what comes before it
    Architecture architecture;
    Product product = Product::Program;
    std::string output;
    std::string outputFolder;
    std::string dependencyFile;
    std::string dependencyTarget;
    std::string compiler;
    std::string runtime;      // of -cudart
    std::string firstHeader;  // of --precompile
    std::string standard = "c++17";
    std::string optimisation = "2";   // of host code
    std::string language;             // of -x; empty if each file's name decides
    std::string architecturesToList;  // "compute" or "sm"
    std::optional<bool> flushing;     // --ftz. If these three are not given, fastMath decides.
    std::optional<bool> preciseDivision;
    std::optional<bool> preciseRoots;
    bool fastMath = false;
    bool fusesMultiplyAdds = true;
    bool calledAsNvcc = false;
    bool forwardsUnknown = false;
    bool shared = false;
    bool debug = false;
    bool check = false;
    bool keepGoing = false;
    bool profile = false;
    bool relaxedConstexpr = false;
    bool relocatable = false;
    bool run = false;
    bool quiet = false;
    bool verbose = false;
    bool prepare = false;
    bool help = false;
    bool version = false;

    bool watched() const { return check || profile; }
    bool watchesHost() const { return watched() && !givesHostCompiler("-fno-sanitize=thread"); }
    bool givesHostCompiler(const char* flag) const {
        return std::find(compilerFlags.begin(), compilerFlags.end(), flag) != compilerFlags.end();
    }
    bool flushesToZero() const { return flushing.value_or(fastMath); }
};

Arguments parseArguments(Words words);

struct Option {
    // Separated by spaces. As with nvcc, -run may also be written --run. If the last word is VALUE,
    // the option takes one.
    const char* names;
    std::function<void(const std::string& value)> action{};
};

// The actions change `to`. An option that takes no value gives its action the name that was used.
std::vector<Option> optionsFor(Arguments& to);

}  // namespace primer::emulator
